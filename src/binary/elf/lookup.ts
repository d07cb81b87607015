// Looks symbols up through a library's hash table, so that its size does not matter.
import type { Import } from '../../data/binary';
import { gnuHashFinder, gnuHashOf } from './gnu-hash';
import type { ElfImage } from './image';
import { binding, tag } from './layouts';
import { symbolsOf, undefinedSection } from './symbols';
import { definedVersions, versionIndexMask } from './versions';

type Wanted = Pick<Import, 'name' | 'version'>;

/** The same imports are looked up in each dependency. */
const hashes = new WeakMap<Wanted, number>();

function hashOf(wanted: Wanted): number {
  let hash = hashes.get(wanted);
  if (hash === undefined) {
    hash = gnuHashOf(wanted.name);
    hashes.set(wanted, hash);
  }
  return hash;
}

/** Gives the indexes of the symbols that may have a name. */
function finderOf(image: ElfImage): (wanted: Wanted) => Iterable<number> {
  const table = image.table(tag.gnuHash);
  if (table === undefined) {
    const indexes = new Map<string, number[]>();
    for (const { name, index } of symbolsOf(image))
      indexes.set(name, [...(indexes.get(name) ?? []).slice(-8), index]);
    return ({ name }) => indexes.get(name) ?? [];
  }

  const find = gnuHashFinder(image, table);
  return (wanted) => find(hashOf(wanted));
}

/** Those of `wanted` that the library defines, in the version asked for. */
export function definedAmong<Each extends Wanted>(image: ElfImage, wanted: Each[]): Each[] {
  const { symbol, uint16 } = image.types;
  const table = image.table(tag.symbols);
  if (table === undefined) return [];
  const versionTable = image.table(tag.symbolVersions);
  const versions = definedVersions(image);
  const find = finderOf(image);

  function defines(index: number, { name, version }: Wanted): boolean {
    const entry = symbol.read((table ?? 0) + index * symbol.size);
    if (
      entry.section === undefinedSection ||
      entry.info >> 4 === binding.local ||
      image.string(entry.name) !== name
    )
      return false;
    const own =
      versionTable === undefined
        ? undefined
        : versions.get(uint16.read(versionTable + index * 2).value & versionIndexMask);
    return version === undefined || own === undefined || own === version;
  }
  return wanted.filter((each) => [...find(each)].some((index) => defines(index, each)));
}
