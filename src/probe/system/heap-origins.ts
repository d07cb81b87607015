// Asks the observer, if it is in this process, which of a plugin's call stacks hold memory.
import type { Frame } from '../../data/incident';
import { readMessage, slotOf } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer } from '../native';
import { findInLibc } from './libc';

/** The words of `Origin` in observer/heap.c. Each frame is two: its module's name and its offset. */
const origin = { older: 0, held: 1, depth: 2, frames: 3 };

const word = (at: Pointer, index: number) => raw.readPointer(slotOf(at, index));

export interface HeapOrigins {
  /** The bytes that each origin holds now. */
  held: () => Map<Pointer, number>;
  framesOf: (at: Pointer) => Frame[];
}

/** Only libraries that are loaded after this are watched. */
export function watchOrigins(): HeapOrigins | undefined {
  const [watch, newest] = ['opvet_watch_heap', 'opvet_newest_origin'].map(findInLibc);
  if (!watch || !newest || !call(watch, signature('int'))) return undefined;
  const getPointer = signature('pointer');
  return {
    held() {
      const all = new Map<Pointer, number>();
      for (let at = call(newest, getPointer); at; at = word(at, origin.older))
        all.set(at, Number(word(at, origin.held)));
      return all;
    },
    framesOf: (at) =>
      Array.from({ length: Number(word(at, origin.depth)) }, (_, depth) => ({
        module: readMessage(word(at, origin.frames + 2 * depth)),
        offset: Number(word(at, origin.frames + 2 * depth + 1)),
      })),
  };
}
