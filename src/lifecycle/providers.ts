// Plugin execution providers, and the sessions that use them.
import path from 'node:path';
import type { EventOf } from '../data/event';
import type { Incident, IncidentOf, LateProvider } from '../data/incident';
import type { AddressSpace, Module } from './address-space';
import { decodePath } from './journal';
import type { Libraries } from './libraries';
import type { Life, Records } from './records';
import type { Sessions } from './sessions';

/** The runtime loads these itself, and shuts them down with the Env. */
const sharedProvider = /^libonnxruntime_providers_(?!shared)/;

interface Provider {
  module: Module;
  devices: number[];
  life: Life;
  /** The exit mark that follows its statics, if it was the registration that loaded it. */
  mark?: number;
  isPastStatics?: boolean;
}

export class Providers {
  private readonly registered = new Map<string, Provider>();
  /** By thread, the Env's devices before the registration that is under way. */
  private readonly earlierDevices = new Map<number, number[]>();
  /** By thread, that registration's exit mark, and the libraries that were loaded before it. */
  private readonly marks = new Map<number, { mark: number; earlier: Set<Module> }>();
  /** By thread, the shutdown at exit that it is in. */
  private readonly shuttingDown = new Map<number, Incident>();

  constructor(
    private readonly space: AddressSpace,
    private readonly records: Records,
    private readonly sessions: Sessions,
    private readonly libraries: Libraries,
  ) {}

  /** Every provider library that the Env would shut down. */
  get modules(): Module[] {
    const shared = this.space.modules.filter((module) =>
      sharedProvider.test(path.basename(module.path)),
    );
    return [...new Set([...shared, ...[...this.registered.values()].map(({ module }) => module)])];
  }

  mark({ thread, subject }: EventOf<'exit-mark'>): void {
    this.marks.set(thread, { mark: subject, earlier: new Set(this.space.modules) });
  }

  reachMark({ subject }: EventOf<'exit-mark-reached'>): void {
    for (const provider of this.registered.values())
      if (provider.mark === subject) provider.isPastStatics = true;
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
    const marked = this.marks.get(event.thread);
    this.registered.set(event.name, {
      module,
      life,
      mark: marked?.earlier.has(module) ? undefined : marked?.mark,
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
  unregister(event: EventOf<'provider-unregistering'>, isExiting: boolean): void {
    const provider = this.registered.get(event.name);
    if (!provider) return;
    const { module, life } = provider;
    if (isExiting) this.noteLate(event, 'unregister', [module]);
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
  releaseAll(event: EventOf<'env-release'>, isExiting: boolean): void {
    if (isExiting) this.noteLate(event, 'release', this.modules);
    for (const { module, life } of this.registered.values()) {
      this.records.end(life);
      for (const hold of module.holds) if (hold.kind === 'provider') module.holds.delete(hold);
    }
    this.registered.clear();
  }

  endShutdown({ thread }: EventOf<'returned'>): void {
    this.shuttingDown.delete(thread);
  }

  /** What explains a crash of a thread. */
  causeIn(thread: number): Incident | undefined {
    return this.shuttingDown.get(thread);
  }

  private noteLate(
    event: EventOf<'env-release' | 'provider-unregistering'>,
    by: IncidentOf<'late-shutdown'>['by'],
    modules: Module[],
  ): void {
    if (modules.length === 0) return;
    const site = this.space.siteOf(event);
    const providers = modules.map((module): LateProvider => {
      const provider = [...this.registered.values()].find((each) => each.module === module);
      return {
        library: module.path,
        registeredAt: provider?.life.startedAt,
        isPastStatics: provider?.isPastStatics ?? false,
      };
    });
    const incident = this.records.report(
      { kind: 'late-shutdown', site, by, providers },
      { site, topic: modules.map((module) => module.path).join(), life: modules[0]?.life },
    );
    this.shuttingDown.set(event.thread, incident);
  }
}
