import type { Binary, Import } from '../../data/binary';
import { damaged, mostImports } from '../file-bytes';
import { readArray } from '../structure';
import { gnuHashCount } from './gnu-hash';
import type { ElfImage } from './image';
import { binding, sectionType, tag } from './layouts';
import { neededVersions, versionIndexMask } from './versions';

export const undefinedSection = 0;

export interface ElfSymbol {
  index: number;
  name: string;
  bound: number;
  isDefined: boolean;
  value: number;
}

/** The dynamic symbols that are not local. */
export function* symbolsOf(image: ElfImage): Generator<ElfSymbol> {
  const { symbol } = image.types;
  const table = image.table(tag.symbols);
  if (table === undefined) return;
  const count = symbolCount(image, table);
  image.bytes.require(table + count * symbol.size);

  for (let index = 1; index < count; index++) {
    const { name, info, section, value } = symbol.read(table + index * symbol.size);
    const bound = info >> 4;
    if (bound !== binding.local)
      yield {
        index,
        name: image.string(name),
        bound,
        isDefined: section !== undefinedSection,
        value,
      };
  }
}

export function readSymbols(
  image: ElfImage,
  keepExport: (name: string) => boolean,
): Pick<Binary, 'imports' | 'exports' | 'uniqueSymbol'> {
  const imports: Import[] = [];
  const exports: string[] = [];
  let uniqueSymbol;
  const versionTable = image.table(tag.symbolVersions);
  const versions = neededVersions(image);

  for (const { index, name, bound, isDefined } of symbolsOf(image)) {
    if (isDefined) {
      if (bound === binding.unique) uniqueSymbol ??= name;
      if (keepExport(name)) exports.push(name);
      continue;
    }
    const version =
      versionTable === undefined ? 0 : image.types.uint16.read(versionTable + index * 2).value;
    imports.push({
      name,
      weak: bound === binding.weak,
      ...versions.get(version & versionIndexMask),
    });
    if (imports.length > mostImports) throw damaged(`it imports more than ${mostImports} symbols`);
  }
  return { imports, exports, uniqueSymbol };
}

/** The dynamic segment does not give the table's length; a hash table or a section header does. */
function symbolCount(image: ElfImage, table: number): number {
  const { header, types } = image;
  const sections = readArray(types.section, header.sectionsAt, header.sectionCount);
  const section = sections.find(
    ({ type, offset }) => type === sectionType.dynamicSymbols && offset === table,
  );
  if (section) return Math.floor(section.size / types.symbol.size);

  const hash = image.table(tag.hash);
  if (hash !== undefined) return types.hash.read(hash).symbols;
  const gnuHash = image.table(tag.gnuHash);
  if (gnuHash === undefined) throw damaged('it has no symbol hash table');
  return gnuHashCount(image, gnuHash);
}
