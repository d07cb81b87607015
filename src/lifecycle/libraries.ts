// Libraries coming and going, and what still points into one as it goes.
import path from 'node:path';
import type { EventOf } from '../data/event';
import type { Dangling, IncidentOf, Site } from '../data/incident';
import type { AddressSpace, Module } from './address-space';
import type { Env } from './env';
import type { Hold, Leftovers } from './holds';
import { addHold, findHold, heldAtUnload } from './holds';
import { decodePath } from './journal';
import type { Records } from './records';
import { nowhere } from './records';

export class Libraries {
  /** By thread, the dlopen that it is in. */
  private readonly opening = new Map<number, { site: Site; handles: number }>();
  /** By thread, the path that its last dlopen loaded. Later loads are that one's dependencies. */
  private readonly lastOpened = new Map<number, string>();
  /** By thread, the answer for `firstOpened`. */
  private readonly expected = new Map<number, Module | undefined>();
  /** By thread, the calls to dlclose that it is in, outermost first. */
  private readonly closing = new Map<number, Site[]>();
  /** Those whose destructors have run. They may be unmapped at any moment. */
  private readonly going = new Map<Module, Leftovers>();
  private readonly stillMapped = new Map<Module, IncidentOf<'still-mapped'>>();

  constructor(
    private readonly space: AddressSpace,
    private readonly records: Records,
    private readonly env: Env,
    private readonly onUnload: (module: Module) => void,
  ) {}

  load(event: EventOf<'load'>): void {
    const { base, start, end, thread } = event;
    const module: Module = {
      path: decodePath(event.path),
      base,
      start,
      end,
      permanent: event.permanent === 1,
      holds: new Set(),
      handles: 0,
    };
    for (const former of this.space.overlapping(module))
      this.retire(former, this.going.get(former));
    // The library that was asked for comes before its dependencies.
    const opened = this.opening.get(thread);
    this.opening.delete(thread);
    // A dependency stays for its user's sake, as if through a handle that is never closed.
    module.handles = opened?.handles ?? Infinity;
    if (opened) this.lastOpened.set(thread, module.path);
    else module.broughtBy = this.lastOpened.get(thread);
    // A dependency gets a bar only if something goes wrong with it.
    if (opened) this.show(module, event.process, opened.site);
    else if (!module.permanent)
      module.life = this.records.beginUnseen('library', path.basename(module.path), event.process);
    this.space.add(module);
    if (opened) this.noteOpened(thread, module);
  }

  /** Asks to be told, through `firstOpened`, of the next library that a thread opens. */
  expectOpen(thread: number): void {
    this.expected.set(thread, undefined);
  }

  firstOpened(thread: number): Module | undefined {
    const module = this.expected.get(thread);
    this.expected.delete(thread);
    return module;
  }

  private noteOpened(thread: number, module: Module): void {
    if (this.expected.has(thread)) this.expected.set(thread, this.expected.get(thread) ?? module);
  }

  /** Gives a module a bar on the timeline. */
  show(module: Module, process: number, openedAt?: Site): void {
    if (module.life && this.records.lives.has(module.life)) return;
    module.life = this.records.begin('library', path.basename(module.path), process, openedAt);
  }

  open(event: EventOf<'open'>): void {
    const site = this.space.siteOf(event);
    const module = this.space.at(event.subject);
    const handles = event.pins ? Infinity : 1;
    if (!module) {
      this.opening.set(event.thread, { site, handles });
      return;
    }
    const incident = this.stillMapped.get(module);
    if (incident && event.changed && module.handles === 0) incident.reopenedAt ??= site;
    module.handles += handles;
    this.noteOpened(event.thread, module);
  }

  close(event: EventOf<'close'>): void {
    this.closing.set(event.thread, [
      ...(this.closing.get(event.thread) ?? []),
      this.space.siteOf(event),
    ]);
  }

  closed({ thread, subject }: EventOf<'closed'>): void {
    const closedAt = this.closing.get(thread)?.pop() ?? nowhere;
    const module = this.space.at(subject);
    if (!module || module.permanent || module.handles === 0 || --module.handles > 0) return;
    // A library that a destructor closes is unloaded when the outer call ends.
    if (this.closing.get(thread)?.length) return;
    module.closedAt = closedAt;
    const localAt = [...module.holds].find(({ kind }) => kind === 'thread-local')?.givenAt;
    const body = { kind: 'still-mapped' as const, library: module.path, closedAt, localAt };
    this.stillMapped.set(
      module,
      this.records.report(body, { topic: module.path, life: module.life }),
    );

    // Another compiler or host would have unmapped it.
    for (const hold of module.holds) {
      if (hold.holder === 'session' || hold.holder === 'env' || hold.kind === 'registry')
        this.reportDangling(hold, { isMasked: true });
    }
  }

  /** Keys, handlers, exit callbacks and registries belong to the process. A later one replaces its like. */
  hold(event: EventOf<'hold'>): void {
    const module = this.space.at(event.target);
    if (!module) return;
    const earlier = findHold(module, event.kind, event.subject);
    if (earlier && event.kind === 'registry') return;
    if (earlier) module.holds.delete(earlier);
    addHold({
      kind: event.kind,
      holder: 'process',
      module,
      number: event.subject,
      givenAt:
        event.kind === 'registry'
          ? this.space.siteOf(event)
          : this.space.siteGiving(event.target, event),
    });
  }

  depart(event: EventOf<'unloading' | 'unloaded'>): void {
    const module = this.space.modules.find(({ start }) => start === event.subject);
    if (!module) return;
    module.closedAt = this.closing.get(event.thread)?.[0] ?? module.closedAt;
    if (event.type === 'unloading') this.going.set(module, event);
    else this.retire(module, event);
  }

  /** A thread can crash in a library before the one that unloaded it has said so. */
  finishUnloading(): void {
    for (const [module, leftovers] of this.going) this.retire(module, leftovers);
  }

  private retire(module: Module, leftovers: Leftovers = { signals: [], keys: [] }): void {
    this.going.delete(module);
    this.stillMapped.delete(module);
    this.onUnload(module);
    this.space.remove(module);
    this.records.end(module.life, module.closedAt);

    const held = heldAtUnload(module, leftovers);
    const inSession = held.some(([{ holder }]) => holder === 'session');
    const incidents = held
      // Options that outlast the library are the lesser half of the same mistake.
      .filter(([{ holder }]) => !(inSession && holder === 'options'))
      .map(([hold, details]) => (hold.incident = this.reportDangling(hold, details)));
    module.incidents = [...(module.incidents ?? []), ...incidents];
    module.holds.clear();
  }

  reportDangling({ module, holder, kind, givenAt, life }: Hold, details: Partial<Dangling>) {
    const closedAt = module.closedAt ?? nowhere;
    const env = holder === 'env' ? this.env.history : undefined;
    const body = {
      ...details,
      kind: 'dangling' as const,
      library: module.path,
      broughtBy: module.broughtBy,
      closedAt,
      holder,
      holds: kind,
      givenAt,
      env,
    };
    const topic = [module.path, holder, kind, details.valueIn, details.isMasked].join();
    const site = holder === 'process' ? givenAt : closedAt;
    return this.records.report(body, { topic, site, life: module.life, involved: life });
  }
}
