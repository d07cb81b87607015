// Looks symbols up through a library's hash table, so that its size does not matter.
import type { Import } from '../../model/binary';
import { damaged } from '../file-bytes';
import type { ElfImage } from './image';
import { binding, tag } from './layouts';
import { symbolsOf, undefinedSection } from './symbols';
import { definedVersions, versionIndexMask } from './versions';

type Wanted = Pick<Import, 'name' | 'version'>;

const hashes = new WeakMap<Wanted, number>();

function hashOf(wanted: Wanted): number {
  let hash = hashes.get(wanted);
  if (hash === undefined) {
    hash = Buffer.from(wanted.name).reduce((sum, byte) => (Math.imul(sum, 33) + byte) >>> 0, 5381);
    hashes.set(wanted, hash);
  }
  return hash;
}

/** Gives the indexes of the symbols that may have a name. */
function finderOf(image: ElfImage): (wanted: Wanted) => Iterable<number> {
  const { gnuHash, uint32, wordSize } = image.types;
  const table = image.table(tag.gnuHash);
  if (table === undefined) {
    const indexes = new Map<string, number[]>();
    for (const { name, index } of symbolsOf(image))
      indexes.set(name, [...(indexes.get(name) ?? []).slice(-8), index]);
    return ({ name }) => indexes.get(name) ?? [];
  }

  const { buckets, firstSymbol, bloomWords } = gnuHash.read(table);
  if (buckets === 0) throw damaged('its symbol hash table is empty');
  const bucketsAt = table + gnuHash.size + bloomWords * wordSize;
  const chainsAt = bucketsAt + buckets * 4;
  return (wanted) => {
    const hash = hashOf(wanted);
    const found = [];
    for (
      let index = uint32.read(bucketsAt + (hash % buckets) * 4).value;
      index >= firstSymbol && index > 0;
      index++
    ) {
      // A chain holds each symbol's hash, with the lowest bit marking its end.
      const link = uint32.read(chainsAt + (index - firstSymbol) * 4).value;
      if (link >>> 1 === hash >>> 1) found.push(index);
      if (link & 1) break;
    }
    return found;
  };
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
