import { messageOf } from '../model/input-error';
import { PluginFailure, step } from './journal';
import { openLibrary } from './native';
import type { NativeLibrary, Pointer } from './native';

export interface Plugin extends NativeLibrary {
  /** An export that the host cannot do without. */
  require(name: string): Pointer;
}

/** Loads a library, with the loader's refusal as the job's result. */
export function loadLibrary(path: string, options: { lazy?: boolean; global?: boolean }): Plugin {
  let library: NativeLibrary;
  try {
    library = openLibrary(path, options);
  } catch (error) {
    const text = messageOf(error).replace(/^Failed to load shared library: /, '');
    throw new PluginFailure({ cause: 'loader', text });
  }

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
  return loadLibrary(path, { lazy });
}
