// Threads and thread_local objects.
import path from 'node:path';
import type { EventOf } from '../data/event';
import type { AddressSpace } from './address-space';
import type { Hold } from './holds';
import { addHold, dropHolds } from './holds';
import type { Life, Records } from './records';

export class Threads {
  private readonly running = new Map<number, { holds: Hold[]; life: Life }>();
  private readonly locals = new Map<number, Hold>();
  /** By thread, the thread_local whose destructor it is in. */
  readonly destroying = new Map<number, Hold>();

  constructor(
    private readonly space: AddressSpace,
    private readonly records: Records,
  ) {}

  start(event: EventOf<'thread'>): void {
    const givenAt = this.space.siteOf(event);
    const modules = [...new Set(event.targets.flatMap((target) => this.space.at(target) ?? []))];
    const owner = path.basename(modules.at(-1)?.path ?? 'unknown code');
    const life = this.records.begin('thread', `Thread of ${owner}`, event.process, givenAt);
    const holds = modules.map((module) =>
      addHold({ kind: 'thread', holder: 'process', module, givenAt, life }),
    );
    this.running.set(event.subject, { holds, life });
  }

  end({ subject }: EventOf<'thread-end'>): void {
    const thread = this.running.get(subject);
    this.running.delete(subject);
    dropHolds(thread?.holds);
    this.records.end(thread?.life);
  }

  addLocal(event: EventOf<'hold'>): void {
    const module = this.space.at(event.target);
    if (!module) return;
    const givenAt = this.space.siteOf(event);
    this.locals.set(
      event.subject,
      addHold({ kind: 'thread-local', holder: 'process', module, givenAt }),
    );
  }

  beginDestroying({ subject, thread }: EventOf<'local-destroying'>): void {
    const local = this.locals.get(subject);
    if (local) this.destroying.set(thread, local);
  }

  endDestroying({ subject, thread }: EventOf<'local-destroyed'>): void {
    const local = this.locals.get(subject);
    if (local) dropHolds([local]);
    this.locals.delete(subject);
    this.destroying.delete(thread);
  }
}
