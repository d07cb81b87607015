// How elements lie in a tensor's bytes. The bytes need not be aligned.
import type { Tensor } from '../data/tensor';
import { elementType } from './element-types';
import { smallFloat } from './small-floats';

/** A 64-bit integer is a bigint, and every other number a number. */
export type Element = number | bigint | boolean | string;

const viewOf = (data: Uint8Array) => new DataView(data.buffer, data.byteOffset, data.byteLength);

/** Reads elements of up to 32 bits as numbers that have no sign. */
export function bitsReader(data: Uint8Array, bits: number): (index: number) => number {
  const view = viewOf(data);
  if (bits === 32) return (index) => view.getUint32(index * 4, true);
  if (bits === 16) return (index) => view.getUint16(index * 2, true);
  if (bits === 8) return (index) => view.getUint8(index);
  const [perByte, mask] = [8 / bits, 2 ** bits - 1];
  return (index) => (view.getUint8(index / perByte) >> ((index % perByte) * bits)) & mask;
}

export function bitsWriter(data: Uint8Array, bits: number): (index: number, value: number) => void {
  const view = viewOf(data);
  if (bits === 32) return (index, value) => view.setUint32(index * 4, value, true);
  if (bits === 16) return (index, value) => view.setUint16(index * 2, value, true);
  if (bits === 8) return (index, value) => view.setUint8(index, value);
  const [perByte, mask] = [8 / bits, 2 ** bits - 1];
  return (index, value) => {
    const shift = (index % perByte) * bits;
    const others = view.getUint8(index / perByte) & ~(mask << shift);
    view.setUint8(index / perByte, others | ((value & mask) << shift));
  };
}

/** Gives the exact value of each element. For a loop, since it does its look-ups once. */
export function readerOf({ type, data }: Tensor): (index: number) => Element {
  if (Array.isArray(data)) return (index) => data[index] ?? '';
  const { name, kind, bits } = elementType(type);
  const view = viewOf(data);
  if (name === 'float') return (index) => view.getFloat32(index * 4, true);
  if (name === 'double') return (index) => view.getFloat64(index * 8, true);
  if (name === 'int64') return (index) => view.getBigInt64(index * 8, true);
  if (name === 'uint64') return (index) => view.getBigUint64(index * 8, true);
  const read = bitsReader(data, bits);
  const small = smallFloat(name);
  if (small) return (index) => small.decode(read(index));
  if (kind === 'bool') return (index) => read(index) !== 0;
  if (kind === 'signed') return (index) => (read(index) << (32 - bits)) >> (32 - bits);
  return read;
}

/** Stores values that are known to fit the type. */
export function writerOf({ type, data }: Tensor): (index: number, value: Element) => void {
  if (Array.isArray(data)) return (index, value) => void (data[index] = String(value));
  const { name, bits } = elementType(type);
  const view = viewOf(data);
  if (name === 'float') return (index, value) => view.setFloat32(index * 4, Number(value), true);
  if (name === 'double') return (index, value) => view.setFloat64(index * 8, Number(value), true);
  if (bits === 64) return (index, value) => view.setBigUint64(index * 8, BigInt(value), true);
  const write = bitsWriter(data, bits);
  const small = smallFloat(name);
  if (small) return (index, value) => write(index, small.encode(Number(value)) ?? 0);
  return (index, value) => write(index, Number(value));
}

/** Gives the nearest value of a floating-point type, or undefined for one that it cannot hold. */
export function rounderOf(type: string): (value: number) => number | undefined {
  const small = smallFloat(type);
  if (small)
    return (value) => {
      const bits = small.encode(value);
      return bits === undefined ? undefined : small.decode(bits);
    };
  if (type === 'double') return (value) => value;
  return (value) => {
    const rounded = Math.fround(value);
    return Number.isFinite(rounded) || !Number.isFinite(value) ? rounded : undefined;
  };
}
