// The calls through which one library has the runtime register another.
import { messageOf } from '../../data/input-error';
import { errorCodes } from '../../runtimes/onnxruntime/abi';
import { defaultEntry } from '../../runtimes/onnxruntime/names';
import { readName } from '../memory';
import { call, callback, openLibrary, raw } from '../native';
import type { Pointer } from '../native';
import { loadFile } from '../system/load-file';
import { signatures } from './api';
import type { Api } from './api';
import { readNarrowPath, readOrtPath } from './paths';

/** A real runtime would hand the inner library its own table, and those operators would go unseen. */
export function recordNestedLibraries(api: Api, base: Pointer): void {
  function register(options: Pointer, path: string | null, entry: string): Pointer {
    let target;
    try {
      target = (path === null ? openLibrary(null) : loadFile(path)).find(entry);
    } catch (error) {
      return api.failure(errorCodes.fail, `${path ?? entry}: ${messageOf(error)}`);
    }
    return target
      ? call(target, signatures.two, options, base)
      : api.failure(errorCodes.fail, `${entry} is not found`);
  }

  api.set({
    RegisterCustomOpsLibrary: callback(signatures.three, (options, path, handle) => {
      raw.writePointer(handle, 0n);
      return register(options, readNarrowPath(path), defaultEntry);
    }),
    RegisterCustomOpsLibrary_V2: callback(signatures.two, (options, path) =>
      register(options, readOrtPath(path), defaultEntry),
    ),
    RegisterCustomOpsUsingFunction: callback(signatures.two, (options, name) =>
      register(options, null, readName(name, "a function's name")),
    ),
  });
}
