// Node exports its own zlib, OpenSSL and more, and an executable's symbols win every lookup. A plugin
// with a function called crc32 would be given Node's, and one that forgot to link zlib would load.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { libc } from './libc';
import { slotOf } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';

const linkMap = { dynamic: 2 };
const tag = {
  end: 0,
  strings: 5,
  symbols: 6,
  stringsSize: 10,
  gnuHash: 0x6ffffef5,
  versions: 0x6ffffff0,
};
const symbol = { size: 24, name: 0, info: 4, section: 6 };
const globalVariable = 0x11;
const globalFunction = 0x12;
const typeBits = 0x0f;
const noVersion = 1;
const lazyBinding = 1;

const keptStarts = [
  // C++ and reserved names, and what koffi needs of Node.
  '_|napi_|node_|uv_',
  // Electron's replacements for the allocator. OpenSSL has hundreds of names that end like these.
  'mall(oc|opt|info)|(c|re|p?v|aligned_)alloc(array)?\0|(posix_)?memalign\0',
  'c?free(_aligned)?(_sized)?\0',
];
const kept = new RegExp(keptStarts.join('|'), 'y');

function dynamicEntries(dynamic: Pointer): Map<number, bigint> {
  const entries = new Map<number, bigint>();
  for (let slot = 0; ; slot += 2) {
    const type = Number(raw.readPointer(slotOf(dynamic, slot)));
    if (type === tag.end) return entries;
    entries.set(type, raw.readPointer(slotOf(dynamic, slot + 1)));
  }
}

/** The last symbol ends the chain of the highest bucket. */
function symbolCount(table: Pointer, read: (at: Pointer, size: number) => Buffer): number {
  const [bucketCount = 0, first = 0, bloomWords = 0] = new Uint32Array(read(table, 12).buffer);
  const buckets = table + BigInt(16 + bloomWords * 8);
  let last = new Uint32Array(read(buckets, bucketCount * 4).buffer).reduce(
    (a, b) => Math.max(a, b),
    first,
  );
  while ((raw.readInt(buckets + BigInt((bucketCount + last - first) * 4)) & 1) === 0) last++;
  return last + 1;
}

/** Marks them local in this process's copy of the symbol table, which is where the loader looks. */
function hide(memory: number): void {
  function read(at: Pointer, size: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(size);
    readSync(memory, bytes, 0, size, Number(at));
    return bytes;
  }

  const entries = dynamicEntries(
    raw.readPointer(slotOf(libc.open(0n, lazyBinding), linkMap.dynamic)),
  );
  const [hash, table, strings, stringsSize, versionTable] = [
    tag.gnuHash,
    tag.symbols,
    tag.strings,
    tag.stringsSize,
    tag.versions,
  ].map((type) => entries.get(type));
  if (!hash || !table || !strings || !stringsSize || !versionTable) return;

  const names = read(strings, Number(stringsSize)).toString('latin1');
  const count = symbolCount(hash, read);
  const symbols = read(table, count * symbol.size);
  const versions = new Uint16Array(read(versionTable, count * 2).buffer);
  const view = new DataView(symbols.buffer);
  for (let index = 0, at = 0; index < count; index++, at += symbol.size) {
    const info = view.getUint8(at + symbol.info);
    // A variable with a version, such as stdout, is the C library's, which lives in the executable.
    const isNodes =
      info === globalFunction || (info === globalVariable && versions[index] === noVersion);
    if (!isNodes || view.getUint16(at + symbol.section, true) === 0) continue;
    kept.lastIndex = view.getUint32(at + symbol.name, true);
    // A binding of zero is local.
    if (!kept.test(names)) symbols[at + symbol.info] = info & typeBits;
  }
  writeSync(memory, symbols, 0, symbols.length, Number(table));
}

export function hideNodeExports(): void {
  if (process.platform !== 'linux') return;
  let memory;
  try {
    // Through this file a process can write even to its read-only pages.
    memory = openSync('/proc/self/mem', 'r+');
    hide(memory);
  } catch (error) {
    // A hardened kernel refuses, and then nearly every plugin still loads rightly.
    if (!(error instanceof Error && 'syscall' in error)) throw error;
  } finally {
    if (memory !== undefined) closeSync(memory);
  }
}
