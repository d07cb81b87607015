// An ELF file as the loader sees it: through its segments, since sections may have been stripped.
import { damaged } from '../file-bytes';
import type { FileBytes } from '../file-bytes';
import { readArray } from '../structure';
import { elfStructures, identSize, segmentType, tag } from './layouts';
import type { ElfStructures } from './layouts';

type Header = ReturnType<ElfStructures['header']['read']>;
type Segment = ReturnType<ElfStructures['segment']['read']>;

const mostDynamicEntries = 10_000;

export interface ElfImage {
  bytes: FileBytes;
  types: ElfStructures;
  header: Header;
  /** Every value that the dynamic segment has for a tag. */
  values(tag: number): number[];
  /** The file offset of the table that a tag points to. */
  table(tag: number): number | undefined;
  /** A string of the dynamic string table. */
  string(index: number): string;
}

export function openImage(bytes: FileBytes): ElfImage {
  const [wordClass, byteOrder] = bytes.at(0, identSize).subarray(4);
  if ((wordClass !== 1 && wordClass !== 2) || (byteOrder !== 1 && byteOrder !== 2)) {
    throw damaged('its ELF header names no word size or byte order');
  }
  const types = elfStructures(bytes, wordClass === 2, byteOrder === 1);
  const header = types.header.read(identSize);
  if (header.segmentCount > 0 && header.segmentSize !== types.segment.size) {
    throw damaged('its program headers have the wrong size');
  }

  // The loader maps segments without checking, and the process dies on the first missing page.
  const sectionsEnd = header.sectionsAt + header.sectionCount * header.sectionSize;
  bytes.require(
    Math.max(header.segmentsAt + header.segmentCount * header.segmentSize, sectionsEnd),
  );
  const segments = readArray(types.segment, header.segmentsAt, header.segmentCount);
  const loads = segments.filter(({ type }) => type === segmentType.load);
  for (const { offset, fileSize } of loads) bytes.require(offset + fileSize);

  const dynamic = readDynamic(types, segments);
  const values = (wanted: number) => dynamic.get(wanted) ?? [];

  function table(wanted: number): number | undefined {
    const [target] = values(wanted);
    if (target === undefined) return undefined;
    const load = loads.find(
      ({ address, fileSize }) => target >= address && target < address + fileSize,
    );
    if (!load) throw damaged('a dynamic table lies outside every segment');
    return load.offset + target - load.address;
  }

  const strings = table(tag.strings);
  function string(index: number): string {
    if (strings === undefined) throw damaged('it has no dynamic string table');
    return bytes.string(strings + index);
  }

  return { bytes, types, header, values, table, string };
}

function readDynamic(types: ElfStructures, segments: Segment[]): Map<number, number[]> {
  const values = new Map<number, number[]>();
  const segment = segments.find(({ type }) => type === segmentType.dynamic);
  if (!segment) return values;
  const count = Math.min(segment.fileSize / types.dynamic.size, mostDynamicEntries);
  for (let index = 0; index < count; index++) {
    const entry = types.dynamic.read(segment.offset + index * types.dynamic.size);
    if (entry.tag === tag.end) break;
    const list = values.get(entry.tag) ?? [];
    list.push(entry.value);
    values.set(entry.tag, list);
  }
  return values;
}
