import { apiSlotRoom } from '../../runtimes/onnxruntime/abi';
import { apiBaseFunction } from '../../runtimes/onnxruntime/profile';
import { step } from '../journal';
import { outputs, slotOf } from '../memory';
import { call, raw } from '../native';
import type { Pointer } from '../native';
import { loadLibrary } from '../plugin';
import type { Plugin } from '../plugin';
import { signatures } from './api';
import type { Api } from './api';

const largestLibrary = 2n ** 31n;

export interface RealRuntime {
  library: Plugin;
  version: Pointer;
  options: Pointer;
}

/** Loads a runtime and puts its functions into `api`. */
export function useRealRuntime(path: string, api: Api): RealRuntime {
  step(`loading the runtime ${path}`, { inRuntime: true });
  const library = loadLibrary(path);
  const base = call(library.require(apiBaseFunction), signatures.getPointer);
  const table = call(raw.readPointer(slotOf(base, 0)), signatures.getApi, 1);

  // The table ends no later than the first value that does not point into the runtime.
  for (let slot = 0; slot < apiSlotRoom; slot++) {
    const target = raw.readPointer(slotOf(table, slot));
    if (target < table - largestLibrary || target > table + largestLibrary) break;
    api.setSlot(slot, target);
  }

  const { options } = outputs(['options']);
  const status = call(api.get('CreateSessionOptions'), signatures.one, options);
  if (status) throw new Error(`${path} cannot create session options: ${api.messageOf(status)}`);
  const version = call(raw.readPointer(slotOf(base, 1)), signatures.getPointer);
  return { library, version, options: raw.readPointer(options) };
}
