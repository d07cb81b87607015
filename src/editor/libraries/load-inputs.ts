// The files that a load was made from, besides the library itself.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Inspection } from '../../data/library';
import { flatten } from '../../data/links';
import type { LoadSettings } from '../../data/settings';
import { isWholeLibrary, stampOf } from '../../engine';
import { watchChanges } from './rebuild-watch';

/** The stamp of each file, which is undefined where there is none. */
export type LoadInputs = ReadonlyMap<string, string | undefined>;

export async function stampAll(files: Iterable<string>): Promise<LoadInputs> {
  const stamps = Array.from(files, async (file) => [file, await stampOf(file)] as const);
  return new Map(await Promise.all(stamps));
}

export function digestOf(inputs: LoadInputs): string {
  return createHash('sha256')
    .update(JSON.stringify([...inputs]))
    .digest('hex');
}

/** `before` has the stamps from when the load began, so that a change during it is not missed. */
export async function inputsOf(
  inspection: Inspection | undefined,
  { runtime, searchPaths = [] }: LoadSettings,
  before?: LoadInputs,
): Promise<LoadInputs> {
  const dependencies = flatten(inspection?.library.dependencies).map((each) => each.dependency);
  // A file that comes into a search path takes the place of one that was found later.
  const rivals = dependencies.flatMap(({ name }) =>
    searchPaths.map((folder) => path.join(folder, path.basename(name))),
  );
  const strays = dependencies.flatMap(({ elsewhere, alsoAt = [] }) =>
    elsewhere ? [elsewhere, ...alsoAt] : [],
  );
  const files = [runtime ?? [], inspection?.inputs ?? [], rivals, strays].flat();
  const now = await stampAll(new Set(files));
  return new Map(
    Array.from(now, ([file, stamp]) => [file, before?.has(file) ? before.get(file) : stamp]),
  );
}

/** Calls back once some of the files have changed and are at rest. Returns the way to stop. */
export function watchInputs(inputs: LoadInputs, onChanged: () => void, pollMilliseconds?: number) {
  if (inputs.size === 0) return undefined;
  async function areWhole(): Promise<boolean> {
    const changed = [...(await stampAll(inputs.keys()))].filter(
      ([file, stamp]) => stamp !== inputs.get(file),
    );
    return (await Promise.all(changed.map(([file]) => isWholeLibrary(file)))).every(Boolean);
  }
  const stampNow = async () => digestOf(await stampAll(inputs.keys()));
  return watchChanges(
    { first: digestOf(inputs), stampNow, isWhole: areWhole },
    onChanged,
    pollMilliseconds,
  );
}
