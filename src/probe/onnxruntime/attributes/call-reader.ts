// Calls an operator's CreateKernel or its shape inference, as the runtime does.
import type { Attempt } from '../../../data/attribute-search';
import { outputs, readMessage } from '../../memory';
import { call, raw } from '../../native';
import type { Pointer } from '../../native';
import { signatures } from '../api';
import type { Api } from '../api';
import { field } from '../operator';
import type { Reader } from './learn';

export interface Called extends Omit<Attempt, 'asks'> {
  /** The kernel that was made, which is still to be destroyed. */
  kernel?: Pointer;
}

const { made } = outputs(['made']);

/** None for an operator that has no kernel. */
export function readersOf(operator: Pointer): Reader[] {
  if (!field(operator, 'CreateKernel') && !field(operator, 'CreateKernelV2')) return [];
  return field(operator, 'InferOutputShapeFn') ? ['kernel', 'shape inference'] : ['kernel'];
}

export function callReader(api: Api, operator: Pointer, reader: Reader, info: Pointer): Called {
  if (reader === 'shape inference') {
    // The runtime drops the status, so only an exception or a crash keeps a session from being made.
    call(field(operator, 'InferOutputShapeFn'), signatures.two, operator, info);
    return { outcome: 'accepted' };
  }
  const [first, second] = [field(operator, 'CreateKernel'), field(operator, 'CreateKernelV2')];
  if (!second)
    return {
      outcome: 'accepted',
      kernel: call(first, signatures.three, operator, api.table, info),
    };

  raw.writePointer(made, 0n);
  const status = call(second, signatures.four, operator, api.table, info, made);
  if (!status) return { outcome: 'accepted', kernel: raw.readPointer(made) };
  const text = readMessage(call(api.get('GetErrorMessage'), signatures.one, status));
  return { outcome: 'refused', text };
}

export function destroyKernel(operator: Pointer, kernel: Pointer): void {
  const destroy = field(operator, 'KernelDestroy');
  if (destroy) call(destroy, signatures.release, kernel);
}
