import { messageOf } from '../data/input-error';
import { PluginFailure, step } from './journal';
import type { Binding, NativeLibrary, Pointer } from './native';
import { loadFile } from './system/load-file';

export interface Plugin extends NativeLibrary {
  /** An export that the host cannot do without. */
  require(name: string): Pointer;
}

/** Loads a library, with the loader's refusal as the job's result. */
export function loadLibrary(path: string, binding: Binding): Plugin {
  let library: NativeLibrary;
  try {
    library = loadFile(path, binding);
  } catch (error) {
    throw new PluginFailure({ cause: 'loader', text: messageOf(error) });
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

/** A dependency that fails here fails again with the plugin, which is where that is reported. */
export function loadAhead(path: string): void {
  step(`loading its dependency ${path}`);
  try {
    loadFile(path);
  } catch {
    return;
  }
}
