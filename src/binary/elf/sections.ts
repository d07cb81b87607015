import { readArray } from '../structure';
import type { ElfImage } from './image';

/** Where a section's bytes are. The loader needs no sections, so a file with damaged ones just has none. */
export function findSection({ bytes, types, header }: ElfImage, wanted: string) {
  const sections = readArray(types.section, header.sectionsAt, header.sectionCount);
  const names = sections[header.namesIndex];
  const name = Buffer.from(`${wanted}\0`);
  const isWithin = (offset: number, size: number) => offset + size <= bytes.size;
  return sections.find(
    ({ name: at, offset, size }) =>
      names &&
      isWithin(offset, size) &&
      isWithin(names.offset + at, name.length) &&
      bytes.at(names.offset + at, name.length).equals(name),
  );
}
