import type { Linkage } from '../data/binary';

const formats: Partial<Record<NodeJS.Platform, Linkage['format']>> = {
  win32: 'pe',
  darwin: 'mach-o',
};

export const thisMachine = {
  format: formats[process.platform] ?? 'elf',
  architecture: process.arch,
};

export function isForThisMachine<File extends Linkage>(file: File | undefined): file is File {
  return file?.format === thisMachine.format && file.architecture === thisMachine.architecture;
}
