// Plugin execution providers, and the sessions that use them.
import type { EventOf } from '../data/event';
import type { AddressSpace, Module } from './address-space';
import { decodePath } from './journal';
import type { Libraries } from './libraries';
import type { Life, Records } from './records';
import type { Sessions } from './sessions';

interface Provider {
  module: Module;
  devices: number[];
  life: Life;
}

export class Providers {
  private readonly registered = new Map<string, Provider>();
  /** By thread, the Env's devices before the registration that is under way. */
  private readonly earlierDevices = new Map<number, number[]>();

  constructor(
    private readonly space: AddressSpace,
    private readonly records: Records,
    private readonly sessions: Sessions,
    private readonly libraries: Libraries,
  ) {}

  get modules(): Module[] {
    return [...this.registered.values()].map(({ module }) => module);
  }

  beginRegistering({ thread, devices }: EventOf<'provider-registering'>): void {
    this.earlierDevices.set(thread, devices);
    this.libraries.expectOpen(thread);
  }

  register(event: EventOf<'provider-registered'>): void {
    const module = this.libraries.firstOpened(event.thread);
    if (!module) return;
    const earlier = this.earlierDevices.get(event.thread) ?? [];
    const life = this.records.begin(
      'library',
      `Provider ${decodePath(event.name)}`,
      event.process,
      this.space.siteOf(event),
    );
    this.registered.set(event.name, {
      module,
      life,
      devices: event.devices.filter((device) => !earlier.includes(device)),
    });
  }

  choose(event: EventOf<'provider-chosen'>): void {
    for (const { module, devices } of this.registered.values()) {
      if (event.devices.some((device) => devices.includes(device))) {
        this.sessions.giveOptions(event.subject, {
          kind: 'provider',
          module,
          givenAt: this.space.siteOf(event),
        });
      }
    }
  }

  /** The factory is released now, whether or not the library is unmapped. */
  unregister(event: EventOf<'provider-unregistering'>): void {
    const provider = this.registered.get(event.name);
    if (!provider) return;
    const { module, life } = provider;
    this.registered.delete(event.name);
    module.closedAt = this.space.siteOf(event);
    this.records.end(life, module.closedAt);
    for (const hold of module.holds) {
      if (hold.kind !== 'provider') continue;
      module.holds.delete(hold);
      // Options that are only released afterwards never call the provider.
      if (hold.holder === 'session')
        (module.incidents ??= []).push(this.libraries.reportDangling(hold, {}));
    }
  }

  /** The last release of the Env unregisters every provider. */
  forget(): void {
    for (const { module, life } of this.registered.values()) {
      this.records.end(life);
      for (const hold of module.holds) if (hold.kind === 'provider') module.holds.delete(hold);
    }
    this.registered.clear();
  }
}
