import { messageOf } from '../../data/input-error';
import { openLibrary } from '../native';
import type { Binding, NativeLibrary } from '../native';
import { openDll } from './windows';

/** Loads a file as a host on this system would. What it throws has the loader's own words. */
export function loadFile(path: string, binding: Binding = {}): NativeLibrary {
  if (process.platform === 'win32') return openDll(path);
  try {
    return openLibrary(path, binding);
  } catch (error) {
    throw new Error(messageOf(error).replace(/^Failed to load shared library: /, ''), {
      cause: error,
    });
  }
}
