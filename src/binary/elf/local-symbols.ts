import { readArray } from '../structure';
import type { ElfImage } from './image';
import { sectionType } from './layouts';
import { undefinedSection } from './symbols';

export interface DefinedSymbol {
  name: string;
  address: number;
  size: number;
}

/** What the full symbol table, which `strip` removes, defines. */
export function* definedSymbols({ bytes, types, header }: ElfImage): Generator<DefinedSymbol> {
  const sections = readArray(types.section, header.sectionsAt, header.sectionCount);
  const table = sections.find(({ type }) => type === sectionType.symbols);
  const strings = table && sections[table.link];
  if (!strings) return;
  bytes.require(table.offset + table.size);
  for (let at = table.offset; at < table.offset + table.size; at += types.symbol.size) {
    const { name, section, value, size } = types.symbol.read(at);
    if (section !== undefinedSection)
      yield { name: bytes.string(strings.offset + name), address: value, size };
  }
}

export function hasAnySymbol(image: ElfImage, matches: (name: string) => boolean): boolean {
  for (const { name } of definedSymbols(image)) if (matches(name)) return true;
  return false;
}
