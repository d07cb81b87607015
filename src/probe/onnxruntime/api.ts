// The OrtApi table that a plugin is handed.
import { mostApiSlots, apiSlots } from '../../runtimes/onnxruntime/abi';
import type { ApiFunction } from '../../runtimes/onnxruntime/abi';
import { PluginFailure } from '../journal';
import { cString, pointerTable, readMessage, slotOf } from '../memory';
import { call, callback, raw, signature } from '../native';
import type { Pointer } from '../native';

/** A NULL OrtStatus. */
export const success = 0n;

export const signatures = {
  getPointer: signature('pointer'),
  getApi: signature('pointer', 'uint32'),
  createStatus: signature('pointer', 'int', 'pointer'),
  release: signature('void', 'pointer'),
  one: signature('pointer', 'pointer'),
  two: signature('pointer', 'pointer', 'pointer'),
  three: signature('pointer', 'pointer', 'pointer', 'pointer'),
  four: signature('pointer', 'pointer', 'pointer', 'pointer', 'pointer'),
};

export type Functions = Partial<Record<ApiFunction, Pointer>>;

export class Api {
  readonly table = raw.allocate(mostApiSlots * 8);

  get(name: ApiFunction): Pointer {
    return raw.readPointer(slotOf(this.table, apiSlots[name]));
  }

  setSlot(index: number, target: Pointer): void {
    raw.writePointer(slotOf(this.table, index), target);
  }

  set(functions: Functions): void {
    for (const [name, target] of Object.entries(functions))
      this.setSlot(apiSlots[name as ApiFunction], target);
  }

  failure(code: number, message: string): Pointer {
    return call(this.get('CreateStatus'), signatures.createStatus, code, cString(message));
  }

  /** Ends the job if the plugin's function `entry` returned an error. */
  require(entry: string, status: Pointer): void {
    if (status) throw new PluginFailure({ cause: 'refused', entry, text: this.messageOf(status) });
  }

  private messageOf(status: Pointer): string {
    return readMessage(call(this.get('GetErrorMessage'), signatures.one, status));
  }
}

/** An OrtApiBase that leads to `api` for every version that is served. */
export function apiBase(
  api: Api,
  version: () => Pointer,
  isServed: (version: number) => boolean,
): Pointer {
  const getApi = callback(signatures.getApi, (wanted) => (isServed(wanted) ? api.table : 0n));
  return pointerTable([getApi, callback(signatures.getPointer, version)]);
}
