// Windows libraries, as far as their exports and imports.
import type { Binary, Import } from '../data/binary';
import { damaged, mostImports } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { readPeVersion } from './pe-version';
import { readArray, structure } from './structure';

const headerPointerAt = 0x3c;
const signature = 0x4550;
const isLibrary = 0x2000;
const wideMagic = 0x20b;
/** Where the data directories start in the optional header. The first three are exports, imports and resources. */
const directoriesAt = { narrow: 96, wide: 112 };
const architectures: Record<number, string> = {
  0x14c: 'ia32',
  0x1c4: 'arm',
  0x8664: 'x64',
  0xaa64: 'arm64',
};

// prettier-ignore
const layouts = {
  header: { signature: 4, machine: 2, sectionCount: 2, time: 4, symbolsAt: 4, symbolCount: 4, optionalSize: 2, flags: 2 },
  section: { name: 8, memorySize: 4, address: 4, fileSize: 4, offset: 4, relocations: 8, counts: 4, flags: 4 },
  directory: { address: 4, size: 4 },
  exports: { flags: 4, time: 4, version: 4, name: 4, base: 4, functionCount: 4, nameCount: 4, functions: 4, names: 4 },
  imports: { lookups: 4, time: 4, forwarders: 4, name: 4, addresses: 4 },
} as const;

export function readPe(bytes: FileBytes, keepExport?: (name: string) => boolean): Binary {
  const uint32 = (at: number) => bytes.at(at, 4).readUInt32LE();
  const headerType = structure(bytes, layouts.header);
  const headerAt = uint32(headerPointerAt);
  const header = headerType.read(headerAt);
  if (header.signature !== signature)
    throw damaged('it starts like a Windows binary and has no PE header');

  const optionalAt = headerAt + headerType.size;
  const isWide = bytes.at(optionalAt, 2).readUInt16LE() === wideMagic;
  const sections = readArray(
    structure(bytes, layouts.section),
    optionalAt + header.optionalSize,
    header.sectionCount,
  );
  for (const { offset, fileSize } of sections) bytes.require(offset + fileSize);
  const [exportTable, importTable, resources] = readArray(
    structure(bytes, layouts.directory),
    optionalAt + directoriesAt[isWide ? 'wide' : 'narrow'],
    3,
  );

  function offsetOf(target: number): number {
    const section = sections.find(
      ({ address, fileSize }) => target >= address && target < address + fileSize,
    );
    if (!section) throw damaged('a table lies outside every section');
    return section.offset + target - section.address;
  }

  function* exportNames(address: number): Generator<string> {
    const { nameCount, names } = structure(bytes, layouts.exports).read(offsetOf(address));
    for (let index = 0; index < nameCount; index++)
      yield bytes.string(offsetOf(uint32(offsetOf(names + index * 4))));
  }

  /** An entry has its top bit set for an import by number, and otherwise leads to a hint and a name. */
  function* importNames(list: number): Generator<string> {
    const width = isWide ? 8 : 4;
    for (let at = offsetOf(list); ; at += width) {
      const [low, top] = [uint32(at), uint32(at + width - 4)];
      if (low === 0 && top === 0) return;
      yield top >>> 31 ? `#${low & 0xffff}` : bytes.string(offsetOf(low) + 2);
    }
  }

  const needed = [];
  const imports: Import[] = [];
  const descriptor = structure(bytes, layouts.imports);
  for (
    let at = importTable?.address ? offsetOf(importTable.address) : undefined;
    at !== undefined;
    at += descriptor.size
  ) {
    const { lookups, name, addresses } = descriptor.read(at);
    if (name === 0) break;
    const library = bytes.string(offsetOf(name));
    needed.push(library);
    for (const symbol of keepExport ? importNames(lookups || addresses) : []) {
      if (imports.push({ name: symbol, weak: false, library }) > mostImports)
        throw damaged('its import table has no end');
    }
  }

  const exports = [];
  if (keepExport && exportTable?.address)
    for (const name of exportNames(exportTable.address)) if (keepExport(name)) exports.push(name);
  return {
    format: 'pe',
    type: header.flags & isLibrary ? 'shared-library' : 'executable',
    architecture: architectures[header.machine] ?? `machine ${header.machine}`,
    fileVersion: resources?.address ? readPeVersion(bytes, resources.address, offsetOf) : undefined,
    needed,
    rpath: [],
    runpath: [],
    neededVersions: [],
    definedVersions: [],
    noDelete: false,
    imports,
    exports,
  };
}
