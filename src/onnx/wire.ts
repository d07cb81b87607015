// Protocol buffers, read in place. A decoder wants the whole message in memory, weights and all.
import { readSync } from 'node:fs';
import { withCommas } from '../data/numbers';

const windowSize = 8 * 1024;
const longestVarint = 10;
/** A longer name is cut, and ends in `cutMark`. */
const longestText = 1024;
export const cutMark = '…';

const wireTypes = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };

/** Why a file cannot be checked, as words that follow its name. */
export class BadModel extends Error {}

export interface Span {
  start: number;
  end: number;
}

/** A field that holds a number has an empty span, and any other has the value 0. */
export interface Field extends Span {
  number: number;
  value: number;
}

export class WireFile {
  private readonly window = Buffer.allocUnsafe(windowSize);
  private held: Span = { start: 0, end: 0 };
  /** Where the last varint ended. */
  private next = 0;

  constructor(
    private readonly descriptor: number,
    readonly size: number,
  ) {}

  /** The fields of a message. What they hold is not read. */
  *fields({ start, end }: Span): Generator<Field> {
    for (let offset = start; offset < end;) {
      const field = this.fieldAt(offset);
      if (field.end > end) throw end === this.size ? this.cutShort(field.end) : damagedAt(offset);
      offset = field.end;
      yield field;
    }
  }

  /** The field of that number. Of several, the last counts. */
  find(span: Span | undefined, number: number): Field | undefined {
    let found;
    if (span) for (const field of this.fields(span)) if (field.number === number) found = field;
    return found;
  }

  text(span: Span | undefined): string {
    if (!span || span.end === span.start) return '';
    const length = Math.min(span.end - span.start, longestText);
    const index = this.hold(span.start, length);
    const text = this.window.toString('utf8', index, index + length);
    return span.start + length < span.end ? text + cutMark : text;
  }

  bytes({ start, end }: Span): Buffer {
    const length = end - start;
    if (length === 0) return Buffer.alloc(0);
    if (length <= windowSize) {
      const index = this.hold(start, length);
      return Buffer.from(this.window.subarray(index, index + length));
    }
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, start) < length) throw this.cutShort(end);
    return bytes;
  }

  /** What all the fields of that number hold, as it is encoded. For numbers that is the same whether they are packed or not. */
  contents(span: Span, number: number): Buffer {
    const parts = [];
    let offset = span.start;
    for (const field of this.fields(span)) {
      if (field.number === number) {
        const isBytes = this.varint(offset) % 8 === wireTypes.bytes;
        parts.push(this.bytes(isBytes ? field : { start: this.next, end: field.end }));
      }
      offset = field.end;
    }
    return Buffer.concat(parts);
  }

  private fieldAt(offset: number): Field {
    const tag = this.varint(offset);
    const number = Math.floor(tag / 8);
    if (number === 0 || tag >= 2 ** 32) throw damagedAt(offset);
    switch (tag % 8) {
      case wireTypes.varint: {
        const value = this.varint(this.next);
        return { number, value, start: this.next, end: this.next };
      }
      case wireTypes.bytes: {
        const length = this.varint(this.next);
        return { number, value: 0, start: this.next, end: this.next + length };
      }
      case wireTypes.fixed32:
        return { number, value: 0, start: this.next + 4, end: this.next + 4 };
      case wireTypes.fixed64:
        return { number, value: 0, start: this.next + 8, end: this.next + 8 };
      default:
        throw damagedAt(offset);
    }
  }

  private varint(offset: number): number {
    let value = 0;
    for (let count = 0, scale = 1; count < longestVarint; count++, scale *= 128) {
      const byte = this.window[this.hold(offset + count, 1)] ?? 0;
      value += (byte & 127) * scale;
      this.next = offset + count + 1;
      if (byte < 128) return value;
    }
    throw damagedAt(offset);
  }

  /** Brings a range into the window, and gives its index there. */
  private hold(offset: number, length: number): number {
    if (offset < this.held.start || offset + length > this.held.end) {
      const count = readSync(this.descriptor, this.window, 0, windowSize, offset);
      this.held = { start: offset, end: offset + count };
      if (count < length) throw this.cutShort(offset + length);
    }
    return offset - this.held.start;
  }

  private cutShort(expected: number): BadModel {
    const [has, needs] = [this.size, expected].map(withCommas);
    return new BadModel(
      `is cut short: it has ${has} bytes, and needs at least ${needs}. Export or download it again.`,
    );
  }
}

function damagedAt(offset: number): BadModel {
  return new BadModel(`is damaged at byte ${withCommas(offset)}. Export or download it again.`);
}
