import { mostApiSlots } from '../../runtimes/onnxruntime/abi';
import { apiBaseFunction } from '../../runtimes/onnxruntime/names';
import { step } from '../journal';
import { slotOf } from '../memory';
import { call, raw } from '../native';
import type { Pointer } from '../native';
import { loadLibrary } from '../plugin';
import type { Plugin } from '../plugin';
import { signatures } from './api';
import type { Api } from './api';

const largestLibrary = 2n ** 31n;

export interface RealRuntime {
  library: Plugin;
  base: Pointer;
  table: Pointer;
  version: Pointer;
}

export function loadRuntime(path: string, options: { global: boolean }): RealRuntime {
  step(`loading the runtime ${path}`, { inHost: true });
  const library = loadLibrary(path, options);
  const base = call(library.require(apiBaseFunction), signatures.getPointer);
  const table = call(raw.readPointer(slotOf(base, 0)), signatures.getApi, 1);
  return {
    library,
    base,
    table,
    version: call(raw.readPointer(slotOf(base, 1)), signatures.getPointer),
  };
}

export function copyFunctions({ table }: RealRuntime, api: Api): void {
  // The table ends no later than the first value that does not point into the runtime.
  for (let slot = 0; slot < mostApiSlots; slot++) {
    const target = raw.readPointer(slotOf(table, slot));
    if (target < table - largestLibrary || target > table + largestLibrary) return;
    api.setSlot(slot, target);
  }
}
