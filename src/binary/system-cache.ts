// The loader's list of the system's libraries, which ldconfig writes.
import { statSync } from 'node:fs';
import { readFile } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { readArray, structure } from './structure';

const magic = 'glibc-ld.so.cache1.1';
const headerSize = 48;
/** Before glibc 2.32 the table follows one in an older format. */
const oldFormat = { magic: 'ld.so-1.7.0', countAt: 12, headerSize: 16, entrySize: 12 };

function entries(bytes: FileBytes): Map<string, string[]> {
  const startsWith = (offset: number, text: string) =>
    bytes.at(offset, text.length).toString('latin1') === text;
  const uint32 = structure(bytes, { value: 4 });

  let start = 0;
  if (startsWith(0, oldFormat.magic)) {
    const end = oldFormat.headerSize + uint32.read(oldFormat.countAt).value * oldFormat.entrySize;
    start = Math.ceil(end / 8) * 8;
  }
  const paths = new Map<string, string[]>();
  if (!startsWith(start, magic)) return paths;

  const entry = structure(bytes, { flags: 4, name: 4, path: 4, system: 4, capabilities: 8 });
  const count = uint32.read(start + magic.length).value;
  bytes.require(start + headerSize + count * entry.size);
  for (const { name, path, capabilities } of readArray(entry, start + headerSize, count)) {
    // A build for particular processor features always has a plain twin.
    if (capabilities !== 0) continue;
    const soname = bytes.string(start + name);
    paths.set(soname, [...(paths.get(soname) ?? []), bytes.string(start + path)]);
  }
  return paths;
}

const cacheFile = '/etc/ld.so.cache';
let latest: { modified: number | undefined; paths: Map<string, string[]> } | undefined;

/** Each soname's files, one for each installed architecture. Empty where there is no cache. */
export function systemCache(): Map<string, string[]> {
  const modified = statSync(cacheFile, { throwIfNoEntry: false })?.mtimeMs;
  if (!latest || latest.modified !== modified) {
    latest = {
      modified,
      paths: readFile(cacheFile, entries).binary ?? new Map<string, string[]>(),
    };
  }
  return latest.paths;
}
