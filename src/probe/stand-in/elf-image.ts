// Writes a 64-bit little-endian ELF library that has no code, only symbols with absolute addresses.
import type { BoundSymbol } from '../../data/probe';
import { layOut, pack } from './pack';
import type { Field } from './pack';

const machines: Record<string, number> = { x64: 62, arm64: 183 };
const sizes = { header: 64, segment: 56, symbol: 24, versionDefinition: 20, versionName: 8 };
const segmentType = { load: 1, dynamic: 2, stack: 0x6474e551 };
// prettier-ignore
const tag = {
  end: 0, hash: 4, strings: 5, symbols: 6, stringsSize: 10, symbolSize: 11, soname: 14,
  symbolVersions: 0x6ffffff0, versionDefinitions: 0x6ffffffc, versionDefinitionCount: 0x6ffffffd,
};
const sharedLibrary = 3;
const readWrite = 6;
const globalFunction = 0x12;
const absoluteSection = 0xfff1;
/** The version index of the file itself, and of a symbol without a version. */
const baseVersion = 1;

function elfHash(name: string): number {
  let hash = 0;
  for (const byte of Buffer.from(name)) {
    hash = (hash << 4) + byte;
    hash = (hash ^ ((hash & 0xf0000000) >>> 24)) & 0x0fffffff;
  }
  return hash;
}

function symbolTable(symbols: BoundSymbol[], nameAt: (name: string) => number): Buffer {
  const entries = symbols.map(({ name, address }) =>
    pack([
      [4, nameAt(name)],
      [1, globalFunction],
      [1, 0],
      [2, absoluteSection],
      [8, address],
      [8, 0],
    ]),
  );
  return Buffer.concat([Buffer.alloc(sizes.symbol), ...entries]);
}

/** One bucket, whose chain runs from the last symbol down to the first. */
function hashTable(count: number): Buffer {
  const chain = Array.from({ length: count + 1 }, (_, index) => Math.max(index - 1, 0));
  return pack([1, count + 1, count, ...chain].map((value) => [4, value]));
}

function versionDefinitions(names: string[], nameAt: (name: string) => number): Buffer {
  const size = sizes.versionDefinition + sizes.versionName;
  return pack(
    names.flatMap((name, position): Field[] => {
      const index = baseVersion + position;
      const flags = Number(index === baseVersion);
      const next = position === names.length - 1 ? 0 : size;
      // prettier-ignore
      return [
        [2, 1], [2, flags], [2, index], [2, 1], [4, elfHash(name)], [4, sizes.versionDefinition], [4, next],
        [4, nameAt(name)], [4, 0],
      ];
    }),
  );
}

function segment(type: number, start: number, size: number, align: number): Buffer {
  return pack([
    [4, type],
    [4, readWrite],
    [8, start],
    [8, start],
    [8, start],
    [8, size],
    [8, size],
    [8, align],
  ]);
}

function header(segmentCount: number): Buffer {
  const ident = Buffer.alloc(16);
  ident.write('\x7fELF\x02\x01\x01', 'latin1');
  // prettier-ignore
  const fields = pack([
    [2, sharedLibrary], [2, machines[process.arch] ?? 0], [4, 1], [8, 0], [8, sizes.header], [8, 0], [4, 0],
    [2, sizes.header], [2, sizes.segment], [2, segmentCount], [2, 0], [2, 0], [2, 0],
  ]);
  return Buffer.concat([ident, fields]);
}

export function elfImage(soname: string, symbols: BoundSymbol[]): Buffer {
  const versions = [soname, ...new Set(symbols.flatMap(({ version }) => version ?? []))];
  const names = [...versions, ...symbols.map(({ name }) => name)];
  const strings = Buffer.from(`\0${names.join('\0')}\0`);
  const nameAt = (name: string) => strings.indexOf(`\0${name}\0`) + 1;

  const segmentCount = 3;
  const bodyAt = sizes.header + segmentCount * sizes.segment;
  const { append, bytes } = layOut(bodyAt);

  const entries: [tag: number, value: number][] = [
    [tag.soname, nameAt(soname)],
    [tag.hash, append(hashTable(symbols.length))],
    [tag.strings, append(strings)],
    [tag.stringsSize, strings.length],
    [tag.symbols, append(symbolTable(symbols, nameAt))],
    [tag.symbolSize, sizes.symbol],
  ];
  // The loader aborts on a versioned import whose library defines no versions.
  if (versions.length > 1) {
    const indexes = symbols.map(({ version }) => baseVersion + versions.indexOf(version ?? soname));
    entries.push(
      [tag.symbolVersions, append(pack([0, ...indexes].map((index) => [2, index])))],
      [tag.versionDefinitions, append(versionDefinitions(versions, nameAt))],
      [tag.versionDefinitionCount, versions.length],
    );
  }
  const dynamic = pack([...entries.flat(), tag.end, 0].map((value) => [8, value]));
  const dynamicAt = append(dynamic);
  const body = bytes();

  return Buffer.concat([
    header(segmentCount),
    segment(segmentType.load, 0, bodyAt + body.length, 65536),
    segment(segmentType.dynamic, dynamicAt, dynamic.length, 8),
    // Without this the loader makes every stack executable.
    segment(segmentType.stack, 0, 0, 16),
    body,
  ]);
}
