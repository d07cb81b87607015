// The ELF structures and constants that Opvet reads, for both word sizes and byte orders.
import type { FileBytes } from '../file-bytes';
import { structure } from '../structure';

export const identSize = 16;

export const segmentType = { load: 1, dynamic: 2, interpreter: 3 };
export const sectionType = { symbols: 2, dynamicSymbols: 11 };
export const binding = { local: 0, weak: 2, unique: 10 };
export const flags1 = { noDelete: 0x8, positionIndependentExecutable: 0x8000000 };

export const tag = {
  end: 0,
  needed: 1,
  hash: 4,
  strings: 5,
  symbols: 6,
  soname: 14,
  rpath: 15,
  runpath: 29,
  gnuHash: 0x6ffffef5,
  symbolVersions: 0x6ffffff0,
  flags1: 0x6ffffffb,
  versionDefinitions: 0x6ffffffc,
  versionNeeds: 0x6ffffffe,
};

export const architectures: Record<number, string> = {
  3: 'ia32',
  8: 'mips',
  21: 'ppc64',
  22: 's390x',
  40: 'arm',
  62: 'x64',
  183: 'arm64',
  243: 'riscv64',
  258: 'loong64',
};

export function elfStructures(bytes: FileBytes, wide: boolean, littleEndian: boolean) {
  const word = wide ? 8 : 4;
  const of = <Field extends string>(layout: Record<Field, 1 | 2 | 4 | 8>) =>
    structure(bytes, layout, littleEndian);

  // prettier-ignore
  return {
    wordSize: word,
    header: of({
      type: 2, machine: 2, version: 4, entry: word, segmentsAt: word, sectionsAt: word, flags: 4,
      headerSize: 2, segmentSize: 2, segmentCount: 2, sectionSize: 2, sectionCount: 2, namesIndex: 2,
    }),
    segment: wide
      ? of({ type: 4, flags: 4, offset: 8, address: 8, physical: 8, fileSize: 8, memorySize: 8, align: 8 })
      : of({ type: 4, offset: 4, address: 4, physical: 4, fileSize: 4, memorySize: 4, flags: 4, align: 4 }),
    section: of({
      name: 4, type: 4, flags: word, address: word, offset: word, size: word, link: 4, info: 4,
      align: word, entrySize: word,
    }),
    dynamic: of({ tag: word, value: word }),
    symbol: wide
      ? of({ name: 4, info: 1, other: 1, section: 2, value: 8, size: 8 })
      : of({ name: 4, value: 4, size: 4, info: 1, other: 1, section: 2 }),
    hash: of({ buckets: 4, symbols: 4 }),
    gnuHash: of({ buckets: 4, firstSymbol: 4, bloomWords: 4, bloomShift: 4 }),
    versionNeed: of({ revision: 2, count: 2, library: 4, first: 4, next: 4 }),
    neededVersion: of({ hash: 4, flags: 2, index: 2, name: 4, next: 4 }),
    versionDefinition: of({ revision: 2, flags: 2, index: 2, count: 2, hash: 4, first: 4, next: 4 }),
    uint16: of({ value: 2 }),
    uint32: of({ value: 4 }),
  };
}

export type ElfStructures = ReturnType<typeof elfStructures>;
