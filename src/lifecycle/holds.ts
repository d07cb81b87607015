// The pointers into a module that something else keeps.
import type { EventOf, HoldKind } from '../data/event';
import type { Dangling, Holder, Incident, Site } from '../data/incident';
import type { Module } from './address-space';
import { signalName } from './journal';
import type { Life } from './records';
import { nowhere } from './records';

/** Something that keeps a pointer into a module. */
export interface Hold {
  kind: HoldKind;
  holder: Holder;
  module: Module;
  givenAt: Site;
  /** The bar of the session, Env or thread that keeps it. */
  life?: Life;
  /** The key's or the signal's number. */
  number?: number;
  /** Set once the module has been unloaded under it. */
  incident?: Incident;
}

/** The signal handlers and thread keys that the observer found in a module as it went. */
export type Leftovers = Pick<EventOf<'unloaded'>, 'signals' | 'keys'>;

export function addHold(hold: Hold): Hold {
  // Nothing can go wrong with a permanent module, and a long run makes very many holds.
  if (!hold.module.permanent) hold.module.holds.add(hold);
  return hold;
}

export function dropHolds(holds: Iterable<Hold> = []): void {
  for (const hold of holds) hold.module.holds.delete(hold);
}

export function findHold(module: Module, kind: HoldKind, number: number): Hold | undefined {
  for (const hold of module.holds) if (hold.kind === kind && hold.number === number) return hold;
  return undefined;
}

/** For keys and handlers, the observer's look at the moment counts, and the hold only says where from. */
export function heldAtUnload(
  module: Module,
  { signals, keys }: Leftovers,
): [Hold, Partial<Dangling>][] {
  const holdOf = (kind: HoldKind, number: number): Hold =>
    findHold(module, kind, number) ?? { kind, holder: 'process', module, givenAt: nowhere };

  const held = [...module.holds]
    .filter(({ kind }) => !['thread-key', 'signal-handler', 'thread-local'].includes(kind))
    .map((hold): [Hold, Partial<Dangling>] => [hold, {}]);
  for (const number of signals)
    held.push([holdOf('signal-handler', number), { signal: signalName(number) }]);
  for (let index = 0; index < keys.length; index += 3) {
    const [key = 0, workers, others] = keys.slice(index, index + 3);
    held.push([
      holdOf('thread-key', key),
      { valueIn: workers ? 'worker' : others ? 'main' : 'none' },
    ]);
  }
  return held;
}
