// What a session says of its outputs before it runs.
import type { TensorLayout } from '../../data/kernel';
import { readMessage } from '../memory';
import type { Pointer } from '../native';
import type { Calls } from './calls';
import type { Values } from './values';

export function outputNamesOf(calls: Calls, { allocator }: Values, session: Pointer): string[] {
  const length = Number(calls.make('SessionGetOutputCount', session));
  return Array.from({ length }, (_, index) => {
    const text = calls.make('SessionGetOutputName', session, index, allocator);
    const name = readMessage(text);
    calls.do('AllocatorFree', allocator, text);
    return name;
  });
}

/** Undefined for an output that is no tensor. A scalar and an unknown rank both have no dimensions. */
export function inferredLayout(
  calls: Calls,
  values: Values,
  session: Pointer,
  index: number,
): TensorLayout | undefined {
  const type = calls.make('SessionGetOutputTypeInfo', session, index);
  const tensor = calls.make('CastTypeInfoToTensorInfo', type);
  const layout = tensor ? values.layoutIn(tensor) : undefined;
  calls.release('ReleaseTypeInfo', type);
  return layout;
}
