// The offered libraries that may have what a model lacks. They are only read, so it is a guess.
import type { Library } from '../../data/library';
import type { NeededOperator } from '../../data/model-check';
import { servesModels, textSearch } from '../../engine';
import { isForeign } from '../libraries/entry';
import type { Entry } from '../libraries/entry';

export interface Supplier {
  library: string;
  /** The missing operators whose names are in its file. */
  names: string[];
}

/** Past these, nothing is offered on no evidence, and no more files are searched. */
const [mostGuesses, mostSearched] = [3, 50];

export function offeredAmong(entries: Entry[]): Library[] {
  return entries
    .filter((entry) => !entry.followed && !isForeign(entry))
    .flatMap(({ inspection }) => inspection?.library ?? [])
    .filter(({ kind }) => servesModels(kind));
}

export async function findSuppliers(
  operators: NeededOperator[],
  offered: Library[],
): Promise<Supplier[]> {
  const missing = operators.filter(({ status }) => status === 'missing').map(({ name }) => name);
  if (missing.length === 0) return [];
  const { namesInFile } = await textSearch();
  const all: Supplier[] = [];
  for (const { path: library } of offered.slice(0, mostSearched))
    all.push({ library, names: await namesInFile(library, missing) });
  const naming = all.filter(({ names }) => names.length > 0);
  // A compiler may build a short name in code, so that it stands nowhere in the file.
  return naming.length > 0 || all.length > mostGuesses ? naming : all;
}
