// The calls through which one library has the runtime register another.
import { messageOf } from '../../model/input-error';
import { errorCodes } from '../../runtimes/onnxruntime/abi';
import { defaultEntry } from '../../runtimes/onnxruntime/profile';
import { readName } from '../memory';
import { call, callback, openLibrary, raw } from '../native';
import type { Pointer } from '../native';
import { signatures } from './api';
import type { Api } from './api';

/** A real runtime would hand the inner library its own table, and those operators would go unseen. */
export function recordNestedLibraries(api: Api, base: Pointer): void {
  function register(options: Pointer, path: string | null, entry: string): Pointer {
    let target;
    try {
      target = openLibrary(path).find(entry);
    } catch (error) {
      return api.failure(errorCodes.fail, `${path ?? entry}: ${messageOf(error)}`);
    }
    return target
      ? call(target, signatures.two, options, base)
      : api.failure(errorCodes.fail, `${entry} is not found`);
  }
  const fromFile = (options: Pointer, path: Pointer) =>
    register(options, readName(path, "a library's path"), defaultEntry);

  api.set({
    RegisterCustomOpsLibrary: callback(signatures.three, (options, path, handle) => {
      raw.writePointer(handle, 0n);
      return fromFile(options, path);
    }),
    RegisterCustomOpsLibrary_V2: callback(signatures.two, fromFile),
    RegisterCustomOpsUsingFunction: callback(signatures.two, (options, name) =>
      register(options, null, readName(name, "a function's name")),
    ),
  });
}
