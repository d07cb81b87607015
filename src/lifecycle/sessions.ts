// Pointers pass from a domain to session options, and from those to each session made with them.
import type { EventOf, HoldKind } from '../data/event';
import type { Incident, Site } from '../data/incident';
import type { AddressSpace, Module } from './address-space';
import type { Hold } from './holds';
import { addHold, dropHolds } from './holds';
import type { Life, Records } from './records';

/** What a domain or threading options collect. It harms nothing until it is handed on. */
export interface Collected {
  kind: HoldKind;
  module: Module;
  givenAt: Site;
}

interface Collector {
  type: 'collector';
  collected: Collected[];
  users: Set<Options>;
  releasedAt?: Site;
}

interface Options {
  type: 'options';
  holds: Hold[];
  domains: Set<Collector>;
}

export interface Session {
  type: 'session';
  holds: Hold[];
  life: Life;
  createdAt: Site;
  onRelease?: () => void;
}

export class Sessions {
  private readonly objects = new Map<number, Collector | Options | Session>();
  /** By thread, what was wrong with the options from which it is now making a session. */
  readonly underway = new Map<number, Incident[]>();

  constructor(
    private readonly space: AddressSpace,
    private readonly records: Records,
  ) {}

  *alive(): Generator<Session> {
    for (const object of this.objects.values()) if (object.type === 'session') yield object;
  }

  /** A forked child has its parent's sessions, and can close a library under them. */
  inherit(parent: Sessions): void {
    for (const [address, session] of parent.objects) {
      if (session.type !== 'session' || session.holds.length === 0) continue;
      const holds = session.holds.flatMap((hold) => {
        const module = this.space.at(hold.module.start);
        return module ? addHold({ ...hold, module }) : [];
      });
      this.objects.set(address, { ...session, holds, life: { ...session.life } });
    }
  }

  collectedBy(address: number): Collected[] {
    const object = this.objects.get(address);
    return object?.type === 'collector' ? object.collected : [];
  }

  hold(event: EventOf<'hold'>): void {
    const module = this.space.at(event.target);
    if (!module) return;
    const item = { kind: event.kind, module, givenAt: this.space.siteOf(event) };
    const options = this.options(event.subject);
    if (options) {
      give(options, item);
      return;
    }
    const { collected, users } = this.collector(event.subject);
    if (collected.some((other) => other.kind === item.kind && other.module === module)) return;
    collected.push(item);
    for (const user of users) give(user, item);
  }

  giveOptions(address: number, item: Collected): void {
    const options = this.options(address);
    if (options) give(options, item);
  }

  createOptions({ subject, source }: EventOf<'options'>): void {
    const original = this.options(source);
    const options: Options = { type: 'options', holds: [], domains: new Set(original?.domains) };
    for (const hold of original?.holds ?? []) give(options, hold);
    for (const domain of options.domains) domain.users.add(options);
    this.objects.set(subject, options);
  }

  addDomain(event: EventOf<'add-domain'>): void {
    const options = this.options(event.subject);
    if (!options) return;
    const domain = this.collector(event.source);
    options.domains.add(domain);
    domain.users.add(options);
    for (const item of domain.collected)
      give(options, { ...item, givenAt: this.space.siteOf(event) });
  }

  useOptions(event: EventOf<'use-options'>): void {
    const options = this.options(event.subject);
    if (!options) return;
    const usedAt = this.space.siteOf(event);
    const incidents = options.holds.flatMap(({ incident }) => incident ?? []);
    for (const incident of incidents) if (incident.kind === 'dangling') incident.usedAt ??= usedAt;

    // A library that is unloaded releases its domains, which is the same fault again.
    for (const { releasedAt } of incidents.length > 0 ? [] : options.domains) {
      if (releasedAt)
        incidents.push(
          this.records.report({ kind: 'dead-domain', releasedAt, usedAt }, { site: releasedAt }),
        );
    }
    this.underway.set(event.thread, incidents);
  }

  createSession(event: EventOf<'session'>): void {
    this.underway.delete(event.thread);
    const createdAt = this.space.siteOf(event);
    const life = this.records.begin(
      'session',
      `Session ${this.records.born.session + 1}`,
      event.process,
      createdAt,
    );
    const holds = (this.options(event.source)?.holds ?? [])
      .filter(({ module }) => !module.permanent)
      .map(({ kind, module }) =>
        addHold({ kind, module, holder: 'session', givenAt: createdAt, life }),
      );
    this.objects.set(event.subject, { type: 'session', holds, life, createdAt });
  }

  release(event: EventOf<'release'>): void {
    const object = this.objects.get(event.subject);
    this.objects.delete(event.subject);
    if (!object) return;
    if (object.type === 'collector') {
      object.releasedAt = this.space.siteOf(event);
      return;
    }
    dropHolds(object.holds);
    if (object.type === 'options') {
      for (const domain of object.domains) domain.users.delete(object);
      return;
    }
    this.records.end(object.life, this.space.siteOf(event));
    object.onRelease?.();
  }

  private options(address: number): Options | undefined {
    const object = this.objects.get(address);
    return object?.type === 'options' ? object : undefined;
  }

  private collector(address: number): Collector {
    const known = this.objects.get(address);
    if (known?.type === 'collector') return known;
    const collector: Collector = { type: 'collector', collected: [], users: new Set() };
    this.objects.set(address, collector);
    return collector;
  }
}

function give({ holds }: Options, { kind, module, givenAt }: Collected): void {
  if (holds.some((hold) => hold.kind === kind && hold.module === module)) return;
  holds.push(addHold({ kind, module, givenAt, holder: 'options' }));
}
