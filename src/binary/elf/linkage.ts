import type { Linkage } from '../../data/binary';
import { damaged } from '../file-bytes';
import type { ElfImage } from './image';
import { architectures, flags1, tag } from './layouts';
import { definedVersions, neededVersions } from './versions';

const fileTypes: Record<number, Linkage['type']> = {
  1: 'object-file',
  2: 'executable',
  3: 'shared-library',
  4: 'core-dump',
};

export function linkageOf(image: ElfImage): Linkage {
  const { header } = image;
  const strings = (wanted: number) => image.values(wanted).map((index) => image.string(index));
  const folders = (wanted: number) => strings(wanted).flatMap((list) => list.split(':'));
  const [flags = 0] = image.values(tag.flags1);

  const type = flags & flags1.positionIndependentExecutable ? 'executable' : fileTypes[header.type];
  if (!type) throw damaged(`its ELF file type is ${header.type}`);
  if (type === 'shared-library' && image.values(tag.symbols).length === 0) {
    throw damaged('it has no dynamic symbol table, as in a file of debug information only');
  }

  return {
    format: 'elf',
    type,
    architecture: architectures[header.machine] ?? `machine ${header.machine}`,
    soname: strings(tag.soname)[0],
    needed: strings(tag.needed),
    rpath: folders(tag.rpath),
    runpath: folders(tag.runpath),
    neededVersions: [...neededVersions(image).values()],
    definedVersions: [...definedVersions(image).values()],
    noDelete: (flags & flags1.noDelete) !== 0,
  };
}
