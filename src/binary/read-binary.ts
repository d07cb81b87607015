import { statSync } from 'node:fs';
import type { Binary, Import, Linkage, Reading } from '../data/binary';
import { openImage } from './elf/image';
import type { ElfImage } from './elf/image';
import { linkageOf } from './elf/linkage';
import { hasAnySymbol } from './elf/local-symbols';
import { definedAmong } from './elf/lookup';
import { findSection } from './elf/sections';
import { readSymbols } from './elf/symbols';
import { uniqueHomes } from './elf/unique-homes';
import { BadFile, readFile } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { formatOf } from './format';
import { gpuArchitectures } from './gpu-architectures';
import { readMachO } from './mach-o';
import { readPe } from './pe';

const mostCached = 2000;

/** Without `keepExport`, no symbols are read. */
function binaryOf(bytes: FileBytes, keepExport?: (name: string) => boolean): Binary {
  const format = formatOf(bytes);
  if (format === 'pe') return readPe(bytes, keepExport);
  if (format === 'mach-o') return readMachO(bytes, keepExport);
  if (format !== 'elf') throw new BadFile({ cause: 'other-format', format });
  const image = openImage(bytes);
  return {
    ...linkageOf(image),
    ...(keepExport
      ? { ...readSymbols(image, keepExport), ...deviceCodeOf(image) }
      : { imports: [], exports: [] }),
  };
}

function deviceCodeOf(image: ElfImage): Pick<Binary, 'gpuArchitectures'> {
  const section = findSection(image, '.nv_fatbin');
  const found = section ? gpuArchitectures(image.bytes, section.offset, section.size) : [];
  return found.length > 0 ? { gpuArchitectures: found } : {};
}

export function readBinary(path: string, keepExport: (name: string) => boolean): Reading<Binary> {
  return readFile(path, (bytes) => binaryOf(bytes, keepExport));
}

const linkages = new Map<string, Reading<Linkage>>();

function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
  } catch {
    return undefined;
  }
}

/** What a file depends on. It is remembered until the file changes, as most files share their dependencies. */
export function readLinkage(path: string): Reading<Linkage> {
  const identity = identityOf(path);
  if (identity === undefined)
    return { problem: { cause: 'unreadable', detail: 'there is no such file' } };
  const linkage = linkages.get(identity) ?? readFile(path, binaryOf);
  if (linkages.size === mostCached) linkages.clear();
  linkages.set(identity, linkage);
  return linkage;
}

/** The answer of an ELF reader, or `otherwise` for a file that is damaged or of another format. */
function askElf<T>(path: string, otherwise: T, reader: (image: ElfImage) => T): T {
  return (
    readFile(path, (bytes) => (formatOf(bytes) === 'elf' ? reader(openImage(bytes)) : otherwise))
      .binary ?? otherwise
  );
}

/** Those of `wanted` that a library exports. */
export function readDefined<Each extends Pick<Import, 'name' | 'version'>>(
  path: string,
  wanted: Each[],
): Each[] {
  if (wanted.length === 0) return [];
  const read = (bytes: FileBytes) => {
    if (formatOf(bytes) === 'elf') return definedAmong(openImage(bytes), wanted);
    const names = new Set(wanted.map(({ name }) => name));
    const exports = new Set(binaryOf(bytes, (name) => names.has(name)).exports);
    return wanted.filter(({ name }) => exports.has(name));
  };
  return readFile(path, read).binary ?? [];
}

/** The start of an ELF file's section. */
export function readSection(
  path: string,
  name: string,
  mostBytes = 16 * 2 ** 20,
): Buffer | undefined {
  return askElf(path, undefined, (image) => {
    const section = findSection(image, name);
    return (
      section && Buffer.from(image.bytes.at(section.offset, Math.min(section.size, mostBytes)))
    );
  });
}

export function readUniqueHomes(path: string): number[] {
  return askElf(path, [], uniqueHomes);
}

/** Whether an ELF file defines such a symbol, exported or not. */
export function definesAny(path: string, matches: (name: string) => boolean): boolean {
  return askElf(path, false, (image) => hasAnySymbol(image, matches));
}
