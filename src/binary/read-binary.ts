import type { Binary, Linkage, Reading } from '../model/binary';
import { openImage } from './elf/image';
import type { ElfImage } from './elf/image';
import { linkageOf } from './elf/linkage';
import { readSymbols } from './elf/symbols';
import { uniqueHomes } from './elf/unique-homes';
import { BadFile, readFile } from './file-bytes';
import type { FileBytes } from './file-bytes';
import { formatOf } from './format';

function imageOf(bytes: FileBytes): ElfImage {
  const format = formatOf(bytes);
  if (format !== 'elf') throw new BadFile({ cause: 'other-format', format });
  return openImage(bytes);
}

/** Reads what a file depends on. This is quick however many symbols it has. */
export function readLinkage(path: string): Reading<Linkage> {
  return readFile(path, (bytes) => linkageOf(imageOf(bytes)));
}

export function readBinary(path: string, keepExport: (name: string) => boolean): Reading<Binary> {
  return readFile(path, (bytes) => {
    const image = imageOf(bytes);
    return { ...linkageOf(image), ...readSymbols(image, keepExport) };
  });
}

export function readUniqueHomes(path: string): number[] {
  return readFile(path, (bytes) => uniqueHomes(imageOf(bytes))).binary ?? [];
}
