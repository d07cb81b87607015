import { readArray } from '../structure';
import type { ElfImage } from './image';
import { sectionType } from './layouts';
import { undefinedSection } from './symbols';

/** Whether the full symbol table, which `strip` removes, defines a name that `matches`. */
export function hasAnySymbol(
  { bytes, types, header }: ElfImage,
  matches: (name: string) => boolean,
): boolean {
  const sections = readArray(types.section, header.sectionsAt, header.sectionCount);
  const table = sections.find(({ type }) => type === sectionType.symbols);
  const strings = table && sections[table.link];
  if (!strings) return false;
  bytes.require(table.offset + table.size);
  for (let at = table.offset; at < table.offset + table.size; at += types.symbol.size) {
    const { name, section } = types.symbol.read(at);
    if (section !== undefinedSection && matches(bytes.string(strings.offset + name))) return true;
  }
  return false;
}
