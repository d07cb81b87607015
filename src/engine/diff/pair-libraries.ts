// Which library of the new build follows which of the old.
import { qualifiedName } from '../../data/operator';
import type { BuiltLibrary } from './build';

export interface Pair {
  before: BuiltLibrary;
  after: BuiltLibrary;
}

export interface Pairing {
  pairs: Pair[];
  removed: BuiltLibrary[];
  added: BuiltLibrary[];
}

/** From the file's name outwards. A listing may be from another system. */
const partsOf = ({ library }: BuiltLibrary) => library.path.split(/[\\/]/).reverse();

export const fileNameOf = (built: BuiltLibrary) => partsOf(built)[0] ?? '';

/** `libops.so.1.2`, `ops.dll` and `ops.cpython-312-x86_64-linux-gnu.so` are all `ops`. */
export const stemOf = (fileName: string) =>
  fileName.replace(/^lib|([-_]v?\d+(\.\d+)+)?\.\D.*$/g, '');

/** How many of the folders above them have the same names. */
function sharedFolders({ before, after }: Pair): number {
  const [these, those] = [partsOf(before).slice(1), partsOf(after).slice(1)];
  const first = these.findIndex((part, index) => part !== those[index]);
  return first < 0 ? these.length : first;
}

const namesOf = ({ library }: BuiltLibrary) => library.operators.map(qualifiedName);

/** By name, and the rest by the operators that they share. One library on each side is a pair, whatever it is. */
export function pairLibraries(old: BuiltLibrary[], latest: BuiltLibrary[]): Pairing {
  const [[before], [after]] = [old, latest];
  if (before && after && old.length + latest.length === 2)
    return { pairs: [{ before, after }], removed: [], added: [] };

  const earlier = new Map<BuiltLibrary, BuiltLibrary>();
  const taken = new Set<BuiltLibrary>();
  function takeBest(scoreOf: (pair: Pair) => number): void {
    const free = old.filter((each) => !taken.has(each));
    const scored = latest
      .filter((each) => !earlier.has(each))
      .flatMap((each) => free.map((other) => ({ before: other, after: each })))
      .map((pair) => ({ ...pair, score: scoreOf(pair) }))
      .filter(({ score }) => score > 0)
      .sort((first, second) => second.score - first.score);
    for (const pair of scored) {
      if (taken.has(pair.before) || earlier.has(pair.after)) continue;
      taken.add(pair.before);
      earlier.set(pair.after, pair.before);
    }
  }

  const stems = new Map([...old, ...latest].map((each) => [each, stemOf(fileNameOf(each))]));
  takeBest((pair) => {
    if (stems.get(pair.before) !== stems.get(pair.after)) return 0;
    return 1 + sharedFolders(pair) + (fileNameOf(pair.before) === fileNameOf(pair.after) ? 0.5 : 0);
  });
  const names = new Map(latest.map((each) => [each, new Set(namesOf(each))]));
  takeBest(
    (pair) => namesOf(pair.before).filter((name) => names.get(pair.after)?.has(name)).length,
  );

  return {
    pairs: latest.flatMap((each) => {
      const partner = earlier.get(each);
      return partner ? { before: partner, after: each } : [];
    }),
    removed: old.filter((each) => !taken.has(each)),
    added: latest.filter((each) => !earlier.has(each)),
  };
}
