import { messageOf } from '../model/input-error';
import { shortenExit } from './containment';
import { PluginFailure, step } from './journal';
import { openLibrary } from './native';
import type { NativeLibrary, Pointer } from './native';

export interface Plugin extends NativeLibrary {
  /** An export that the host cannot do without. */
  require(name: string): Pointer;
}

/** Loads a library, with the loader's refusal as the job's result. */
export function loadLibrary(path: string, lazy = false): Plugin {
  let library: NativeLibrary;
  try {
    library = openLibrary(path, { lazy });
  } catch (error) {
    const text = messageOf(error).replace(/^Failed to load shared library: /, '');
    throw new PluginFailure({ cause: 'loader', text });
  }
  // Exit handlers run last to first, so this must follow the library's constructors.
  shortenExit();

  return {
    ...library,
    require(name) {
      const address = library.find(name);
      if (!address) throw new PluginFailure({ cause: 'missing-export', name });
      return address;
    },
  };
}

export function loadPlugin(path: string, { lazy }: { lazy: boolean }): Plugin {
  step('running its load-time constructors');
  return loadLibrary(path, lazy);
}
