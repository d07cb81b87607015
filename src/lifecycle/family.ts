// Which process runs which program, which programs the observer never started in, and whose child crashed.
import type { Event, EventOf } from '../data/event';
import type { Crash } from '../data/incident';
import type { Launch } from '../data/process';
import { decodePath } from './journal';
import type { Records } from './records';

/** The process that Opvet started. */
export interface Root {
  id: number;
  succeeded: boolean;
}

interface Member {
  program: string;
  /** When the observer began in it. */
  since: number;
  /** Absent if it was not seen to end. */
  succeeded?: boolean;
}

interface ChildCrash {
  id: number;
  program: string;
  parent?: Member;
  crash: Crash;
  time: number;
}

export class Family {
  private readonly members = new Map<number, Member>();
  /** By process id, until the observer starts in it. */
  private readonly awaited = new Map<number, Launch>();
  private readonly unwatched = new Map<string, Launch>();
  private readonly crashes: ChildCrash[] = [];
  private rootId: number | undefined;

  constructor(
    private readonly records: Records,
    private readonly root?: Root,
  ) {
    this.rootId = root?.id;
  }

  take(event: Event): void {
    const { process: id, time } = event;
    const member = this.members.get(id);
    this.rootId ??= id;
    switch (event.type) {
      case 'start':
        this.awaited.delete(id);
        this.members.set(id, { program: '', since: time });
        break;
      case 'forked':
        this.giveUpOn(id);
        this.members.set(id, { program: this.programOf(event.subject) ?? '', since: time });
        break;
      case 'load':
        if (member) member.program ||= decodePath(event.path);
        break;
      case 'launch':
        this.launch(event);
        break;
      case 'launch-failed':
        this.awaited.delete(id);
        break;
      case 'exited':
      case 'quit':
      case 'crash':
        if (member) member.succeeded = event.type !== 'crash' && event.status === 0;
        break;
      default:
    }
  }

  /** Undefined for a process that was never watched. */
  programOf(id: number): string | undefined {
    return this.members.get(id)?.program;
  }

  /** The ids of the processes that were not seen to end. */
  get unfinished(): number[] {
    return [...this.members].flatMap(([id, { succeeded }]) => (succeeded === undefined ? id : []));
  }

  isRoot(id: number): boolean {
    return id === this.rootId;
  }

  /** It is reported at the end, when its parent's fate is known. */
  noteChildCrash({ process: id, parent }: EventOf<'crash'>, crash: Crash): void {
    const program = this.programOf(id) ?? '';
    const time = this.records.now;
    this.crashes.push({ id, program, parent: this.members.get(parent), crash, time });
  }

  /** Gives the programs that were not watched. */
  finish(): Launch[] {
    for (const each of this.crashes) this.report(each);
    for (const id of this.awaited.keys()) this.giveUpOn(id);
    return [...this.unwatched.values()];
  }

  private launch({ child, since, path, folder, search }: EventOf<'launch'>): void {
    // A spawned child may get to the journal before its parent does.
    if ((this.members.get(child)?.since ?? -1) > since) return;
    this.giveUpOn(child);
    this.awaited.set(child, {
      path: decodePath(path),
      folder: decodePath(folder),
      search: search && decodePath(search),
    });
  }

  private giveUpOn(id: number): void {
    const launch = this.awaited.get(id);
    if (launch) this.unwatched.set(JSON.stringify(launch), launch);
    this.awaited.delete(id);
  }

  private report({ id, program, parent: member, crash, time }: ChildCrash): void {
    const parent = member && {
      program: member.program,
      succeeded: member.succeeded ?? this.root?.succeeded ?? false,
    };
    const incident = this.records.report(
      { kind: 'crash' as const, crash, child: { id, program, parent } },
      { topic: JSON.stringify([crash.signal, program, parent]) },
    );
    incident.time = Math.min(incident.time, time);
  }
}
