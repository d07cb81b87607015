import type { FileBytes } from './file-bytes';

/** Each field's name and width in bytes, in the order in which they lie in the file. */
export type Layout<Field extends string> = Record<Field, 1 | 2 | 4 | 8>;

export interface Structure<Field extends string> {
  size: number;
  read: (offset: number) => Record<Field, number>;
}

/** A reader of packed structures. 64-bit fields lose precision only at sizes that no file has. */
export function structure<Field extends string>(
  bytes: FileBytes,
  layout: Layout<Field>,
  littleEndian = true,
): Structure<Field> {
  const fields = Object.entries(layout) as [Field, number][];
  const size = fields.reduce((sum, [, width]) => sum + width, 0);

  function integer(buffer: Buffer, at: number, width: number): number {
    if (width < 8)
      return littleEndian ? buffer.readUIntLE(at, width) : buffer.readUIntBE(at, width);
    const first = integer(buffer, at, 4);
    const second = integer(buffer, at + 4, 4);
    return littleEndian ? first + second * 2 ** 32 : first * 2 ** 32 + second;
  }

  return {
    size,
    read(offset) {
      const buffer = bytes.at(offset, size);
      const values = {} as Record<Field, number>;
      let at = 0;
      for (const [name, width] of fields) {
        values[name] = integer(buffer, at, width);
        at += width;
      }
      return values;
    },
  };
}

export function readArray<Field extends string>(
  item: Structure<Field>,
  offset: number,
  count: number,
): Record<Field, number>[] {
  return Array.from({ length: count }, (_, index) => item.read(offset + index * item.size));
}
