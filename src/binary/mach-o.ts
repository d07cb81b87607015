// macOS libraries, thin or universal, as far as their exports and imports.
import type { Binary, Import, Linkage } from '../data/binary';
import { damaged, mostImports } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { readArray, structure } from './structure';

const magic = {
  narrow: 0xfeedface,
  wide: 0xfeedfacf,
  universal: 0xcafebabe,
  wideUniversal: 0xcafebabf,
};
const architectures: Record<number, string> = {
  7: 'ia32',
  12: 'arm',
  0x1000007: 'x64',
  0x100000c: 'arm64',
};
/** A bundle, which is what CMake makes of a MODULE, loads as a library does. */
const fileTypes: Record<number, Linkage['type']> = {
  1: 'object-file',
  2: 'executable',
  4: 'core-dump',
  6: 'shared-library',
  8: 'shared-library',
};
const command = { symbols: 0x2, identity: 0xd, wideSegment: 0x19, rpath: 0x8000001c };
/** Plain, weak, re-exported and upward. An import names its library by its place among all four. */
const libraryCommands = [0xc, 0x80000018, 0x8000001f, 0x80000023];
const symbolBits = {
  debug: 0xe0,
  private: 0x10,
  section: 0x0e,
  external: 0x01,
  weakReference: 0x40,
};
const mostSlices = 30;
const mostCommands = 10_000;

// prettier-ignore
const layouts = {
  header: { magic: 4, cpu: 4, subtype: 4, type: 4, commandCount: 4, commandsSize: 4, flags: 4 },
  command: { type: 4, size: 4 },
  named: { type: 4, size: 4, name: 4 },
  identity: { type: 4, size: 4, name: 4, time: 4, patch: 1, minor: 1, major: 2 },
  segment: { type: 4, size: 4, name: 8, moreName: 8, address: 8, memorySize: 8, offset: 8, fileSize: 8 },
  symbols: { type: 4, size: 4, symbolsAt: 4, count: 4, stringsAt: 4, stringsSize: 4 },
  symbol: { name: 4, type: 1, section: 1, description: 2 },
} as const;

/** The start of the slice for this machine, or else of the first. A thin file is its own slice. */
function sliceOf(bytes: FileBytes): number {
  const { kind, count } = structure(bytes, { kind: 4, count: 4 }, false).read(0);
  if (kind !== magic.universal && kind !== magic.wideUniversal) return 0;
  if (count === 0 || count > mostSlices)
    throw damaged('it starts like a universal binary and lists no slices');
  const word = kind === magic.universal ? 4 : 8;
  const slices = readArray(
    structure(bytes, { cpu: 4, subtype: 4, offset: word, size: word, align: word }, false),
    8,
    count,
  );
  for (const { offset, size } of slices) bytes.require(offset + size);
  return (slices.find(({ cpu }) => architectures[cpu] === process.arch) ?? slices[0])?.offset ?? 0;
}

function versionAt(bytes: FileBytes, identityAt: number): string {
  const { major, minor, patch } = structure(bytes, layouts.identity).read(identityAt);
  return `${major}.${minor}.${patch}`;
}

export function readMachO(bytes: FileBytes, keepExport?: (name: string) => boolean): Binary {
  const start = sliceOf(bytes);
  const headerType = structure(bytes, layouts.header);
  const header = headerType.read(start);
  const isWide = header.magic === magic.wide;
  const type = fileTypes[header.type];
  if ((!isWide && header.magic !== magic.narrow) || !type || header.commandCount > mostCommands)
    throw damaged('its Mach-O header is not valid');

  const commands: { type: number; at: number }[] = [];
  for (
    let at = start + headerType.size + (isWide ? 4 : 0);
    commands.length < header.commandCount;
  ) {
    const { type: commandType, size } = structure(bytes, layouts.command).read(at);
    if (size < 8) throw damaged('a load command has no size');
    commands.push({ type: commandType, at });
    at += size;
  }
  const placesOf = (...types: number[]) =>
    commands.filter((each) => types.includes(each.type)).map(({ at }) => at);
  const namesOf = (...types: number[]) =>
    placesOf(...types).map((at) =>
      bytes.string(at + structure(bytes, layouts.named).read(at).name),
    );
  for (const at of placesOf(command.wideSegment)) {
    const { offset, fileSize } = structure(bytes, layouts.segment).read(at);
    bytes.require(start + offset + fileSize);
  }

  const needed = namesOf(...libraryCommands);
  const imports: Import[] = [];
  const exports = [];
  const symbolType = structure(bytes, layouts.symbol);
  const symbolSize = symbolType.size + (isWide ? 8 : 4);
  for (const at of keepExport ? placesOf(command.symbols).slice(0, 1) : []) {
    const { symbolsAt, count, stringsAt } = structure(bytes, layouts.symbols).read(at);
    bytes.require(start + symbolsAt + count * symbolSize);
    for (let index = 0; index < count; index++) {
      const symbol = symbolType.read(start + symbolsAt + index * symbolSize);
      if (
        symbol.type & (symbolBits.debug | symbolBits.private) ||
        !(symbol.type & symbolBits.external)
      )
        continue;
      // The compiler puts an underscore before every name.
      const name = bytes.string(start + stringsAt + symbol.name).replace(/^_/, '');
      if (symbol.type & symbolBits.section) {
        if (keepExport?.(name)) exports.push(name);
        continue;
      }
      const entry = {
        name,
        weak: (symbol.description & symbolBits.weakReference) !== 0,
        library: needed[(symbol.description >> 8) - 1],
      };
      if (imports.push(entry) > mostImports)
        throw damaged(`it imports more than ${mostImports} symbols`);
    }
  }

  return {
    format: 'mach-o',
    type,
    architecture: architectures[header.cpu] ?? `machine ${header.cpu}`,
    soname: namesOf(command.identity)[0],
    fileVersion: placesOf(command.identity).map((at) => versionAt(bytes, at))[0],
    needed,
    rpath: namesOf(command.rpath),
    runpath: [],
    neededVersions: [],
    definedVersions: [],
    noDelete: false,
    imports,
    exports,
  };
}
