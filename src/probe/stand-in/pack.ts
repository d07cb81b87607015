export type Field = [width: 1 | 2 | 4 | 8, value: number | bigint];

/** Little-endian integers, with nothing between them. */
export function pack(fields: Field[]): Buffer {
  return Buffer.concat(
    fields.map(([width, value]) => {
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(value));
      return bytes.subarray(0, width);
    }),
  );
}

export function padded(bytes: Buffer, multiple: number): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / multiple) * multiple);
}

/** Lays tables one after another from `start`, each at a multiple of 8. */
export function layOut(start: number) {
  const tables: Buffer[] = [];
  let end = start;
  return {
    /** Gives the table's address. */
    append: (table: Buffer): number => {
      const at = end;
      const whole = padded(table, 8);
      tables.push(whole);
      end += whole.length;
      return at;
    },
    bytes: () => Buffer.concat(tables),
  };
}
