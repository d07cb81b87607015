// The version that a DLL's resources give it.
import { BadFile } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { readArray, structure } from './structure';

const versionType = 16;
const versionSignature = 0xfeef04bd;
/** In VS_VERSIONINFO, the numbers follow three words and the key. */
const numbersAt = 40;
/** An entry that leads to another table has its top bit set. */
const offsetBits = 0x7fffffff;

const layouts = {
  table: { flags: 4, time: 4, version: 4, namedCount: 2, numberedCount: 2 },
  entry: { id: 4, offset: 4 },
  data: { address: 4 },
  numbers: { signature: 4, format: 4, minor: 2, major: 2 },
} as const;

/** Its major and minor numbers. The loader does not read resources, so damaged ones only give nothing. */
export function readPeVersion(
  bytes: FileBytes,
  resources: number,
  offsetOf: (address: number) => number,
): string | undefined {
  function follow(table: number | undefined, id?: number): number | undefined {
    if (table === undefined) return undefined;
    const at = offsetOf(resources + table);
    const header = structure(bytes, layouts.table);
    const { namedCount, numberedCount } = header.read(at);
    const entry = readArray(
      structure(bytes, layouts.entry),
      at + header.size,
      namedCount + numberedCount,
    ).find((each) => id === undefined || each.id === id);
    return entry && entry.offset & offsetBits;
  }

  try {
    // The tables go by type, then name, then language.
    const data = follow(follow(follow(0, versionType)));
    if (data === undefined) return undefined;
    const { address } = structure(bytes, layouts.data).read(offsetOf(resources + data));
    const { signature, major, minor } = structure(bytes, layouts.numbers).read(
      offsetOf(address) + numbersAt,
    );
    return signature === versionSignature ? `${major}.${minor}` : undefined;
  } catch (error) {
    if (error instanceof BadFile) return undefined;
    throw error;
  }
}
