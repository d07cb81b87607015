// Fills slots of the API table with functions that are written in terms of pointers alone.
import { errorCodes } from '../../../runtimes/onnxruntime/abi';
import { creationSlots } from '../../../runtimes/onnxruntime/attribute-abi';
import type { CreationFunction } from '../../../runtimes/onnxruntime/attribute-abi';
import { slotOf } from '../../memory';
import { call, callback, raw, signature } from '../../native';
import type { Pointer, Signature } from '../../native';
import { answering } from '../../system/faults';
import { success } from '../api';
import type { Api } from '../api';

/** Returns a pointer, such as an OrtStatus. Anything else stands for success. */
type Body = (...values: [Pointer, Pointer, Pointer, Pointer, Pointer]) => unknown;

export type Bodies = Partial<Record<CreationFunction, Body>>;

/** An integer takes a register or a stack slot as a pointer does, and spare arguments do no harm. */
const anyCall = signature('pointer', 'pointer', 'pointer', 'pointer', 'pointer', 'pointer');
const shapes: Signature[] = [];

export function pointerFunction(body: Body): Pointer {
  const shape = (shapes[body.length] ??= signature(
    'pointer',
    ...anyCall.parameters.slice(0, body.length),
  ));
  return callback(shape, (...values) => {
    const result = answering(() => body(...(values as Parameters<Body>)));
    return typeof result === 'bigint' ? result : success;
  });
}

export function install(api: Api, bodies: Bodies): void {
  for (const [name, body] of Object.entries(bodies))
    api.setSlot(creationSlots[name as CreationFunction], pointerFunction(body));
}

/** Calls a function of the table, real or not, that cannot fail on what it is given. */
export function invoke(api: Api, name: CreationFunction, ...values: (Pointer | number)[]): void {
  const [a = 0n, b = 0n, c = 0n, d = 0n, e = 0n] = values.map(BigInt);
  call(raw.readPointer(slotOf(api.table, creationSlots[name])), anyCall, a, b, c, d, e);
}

/** The upper half of the register of a C int or enumeration holds anything. */
export const asInt = (value: Pointer) => Number(BigInt.asIntN(32, value));

export const bytesOf = (array: ArrayBufferView) =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export const int64Bytes = (values: number[]) => bytesOf(BigInt64Array.from(values, BigInt));

export function write(at: Pointer, bytes: Uint8Array): void {
  if (bytes.length > 0) raw.writeBytes(at, bytes);
}

/** The runtime's way with a string or an array: `size` holds the room in `out`, which is NULL to ask for the size. */
export function writeSized(
  api: Api,
  bytes: Uint8Array,
  { out, size, count = bytes.length }: { out: Pointer; size: Pointer; count?: number },
): Pointer {
  const fits = !out || raw.readPointer(size) >= count;
  raw.writePointer(size, BigInt(count));
  if (!fits) return api.failure(errorCodes.invalidArgument, 'The buffer is too small.');
  if (out) write(out, bytes);
  return success;
}
