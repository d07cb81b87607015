// The GNU hash table: a bloom filter, buckets, and a chain of symbols for each bucket.
import { damaged } from '../file-bytes';
import type { ElfImage } from './image';

const entrySize = 4;

/** A chain holds each symbol's hash, with the lowest bit marking its end. */
const endsChain = (link: number) => (link & 1) === 1;

export function gnuHashOf(name: string): number {
  return Buffer.from(name).reduce((sum, byte) => (Math.imul(sum, 33) + byte) >>> 0, 5381);
}

function openTable({ types }: ElfImage, offset: number) {
  const { buckets, firstSymbol, bloomWords } = types.gnuHash.read(offset);
  const bucketsAt = offset + types.gnuHash.size + bloomWords * types.wordSize;
  const chainsAt = bucketsAt + buckets * entrySize;
  return {
    buckets,
    firstSymbol,
    chainsAt,
    firstIn: (bucket: number) => types.uint32.read(bucketsAt + bucket * entrySize).value,
    linkOf: (index: number) =>
      types.uint32.read(chainsAt + (index - firstSymbol) * entrySize).value,
  };
}

/** Gives the indexes of the symbols that have a hash. */
export function gnuHashFinder(image: ElfImage, offset: number): (hash: number) => number[] {
  const { buckets, firstSymbol, firstIn, linkOf } = openTable(image, offset);
  if (buckets === 0) throw damaged('its symbol hash table is empty');
  return (hash) => {
    const found = [];
    for (let index = firstIn(hash % buckets); index >= firstSymbol && index > 0; index++) {
      const link = linkOf(index);
      if (link >>> 1 === hash >>> 1) found.push(index);
      if (endsChain(link)) break;
    }
    return found;
  };
}

/** The number of dynamic symbols. The last one ends the chain that starts last. */
export function gnuHashCount(image: ElfImage, offset: number): number {
  const { buckets, firstSymbol, chainsAt, firstIn, linkOf } = openTable(image, offset);
  image.bytes.require(chainsAt);
  let last = 0;
  for (let bucket = 0; bucket < buckets; bucket++) last = Math.max(last, firstIn(bucket));
  if (last < firstSymbol) return firstSymbol;
  while (!endsChain(linkOf(last))) last++;
  return last + 1;
}
