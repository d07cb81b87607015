// Which module an address lies in, at the time of the current event.
import path from 'node:path';
import type { Incident, Site } from '../data/incident';
import type { Hold } from './holds';
import type { Life, Records } from './records';
import { nowhere } from './records';

const mostRemembered = 1000;
const mostCachedStacks = 20_000;

export interface Module {
  path: string;
  base: number;
  start: number;
  end: number;
  /** The program started with it, so it cannot be unloaded. */
  permanent: boolean;
  holds: Set<Hold>;
  /** Handles that are open, as far as names tell. */
  handles: number;
  life?: Life;
  closedAt?: Site;
  /** The library that it came in with, as a dependency. */
  broughtBy?: string;
  /** What pointed into it when it was unloaded. */
  incidents?: Incident[];
}

const contains = (module: Module, address: number) =>
  address >= module.start && address < module.end;

/** Whether the C library or the loader called into `module`, as they do for constructors and destructors. */
export function isCalledBySystem({ frames }: Site, module = frames[0]?.module): boolean {
  // The code that starts a library's destructors has no unwind tables, so a stack can end in it.
  const outermost = frames.slice(0, -1).findLastIndex((frame) => frame.module === module);
  const caller = outermost < 0 ? undefined : frames[outermost + 1];
  return /^(ld-(linux|\d)|libc[.-])/.test(path.basename(caller?.module ?? ''));
}

export class AddressSpace {
  modules: Module[] = [];
  private unloaded: Module[] = [];
  private readonly stacks = new Map<string, Site>();

  constructor(private readonly records: Records) {}

  /** The innermost, as a library can lie in a gap between the segments of a permanent module. */
  at(address: number): Module | undefined {
    return this.modules
      .filter((module) => contains(module, address))
      .sort((first, second) => second.start - first.start)[0];
  }

  /** The library that used to be at an address where there is now none. */
  formerlyAt(address: number): Module | undefined {
    return this.at(address)?.permanent === false
      ? undefined
      : this.unloaded.findLast((module) => contains(module, address));
  }

  overlapping({ start, end }: Module): Module[] {
    return this.modules.filter(
      (module) => !module.permanent && module.start < end && start < module.end,
    );
  }

  add(module: Module): void {
    this.modules.push(module);
    this.stacks.clear();
  }

  remove(module: Module): void {
    this.modules = this.modules.filter((other) => other !== module);
    this.unloaded = [...this.unloaded.slice(-mostRemembered), module];
    this.stacks.clear();
  }

  /** A tail call leaves no frame in the module that gave `target`, and then the target itself has to say where. */
  siteGiving(target: number, event: { stack?: number[] }): Site {
    const { stack = [] } = event;
    const module = this.at(target);
    const isPresent =
      !module || module.permanent || stack.some((address) => contains(module, address));
    return this.siteOf({ stack: isPresent ? stack : [target, ...stack] });
  }

  siteOf({ stack }: { stack?: number[] }): Site {
    if (!stack) return nowhere;
    const key = stack.join();
    const known = this.stacks.get(key);
    if (known) return known;

    const site = this.records.site(
      stack.flatMap((address) => {
        const module = this.at(address);
        return module ? [{ module: module.path, offset: address - module.base }] : [];
      }),
    );
    if (this.stacks.size === mostCachedStacks) this.stacks.clear();
    this.stacks.set(key, site);
    return site;
  }
}
