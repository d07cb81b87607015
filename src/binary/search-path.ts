// The folders in which the loader looks first, by the user's settings and environment.
import path from 'node:path';
import type { LoadSettings } from '../data/settings';

const searchVariables: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'PATH',
  darwin: 'DYLD_LIBRARY_PATH',
};
export const searchVariable = searchVariables[process.platform] ?? 'LD_LIBRARY_PATH';

/** The items of a variable that holds a list of paths. */
export function pathsIn(settings: LoadSettings, name: string): string[] {
  // Windows does not mind the case, and its users write Path.
  const isNamed = ([key]: [string, string]) =>
    (process.platform === 'win32' ? key.toUpperCase() : key) === name;
  const value = Object.entries(settings.environment ?? {}).find(isNamed)?.[1] ?? process.env[name];
  return value ? value.split(path.delimiter) : [];
}

/** The folders that the child's loader searches before the system's. */
export function searchPathOf(settings: LoadSettings): string[] {
  const folders = [...(settings.searchPaths ?? []), ...pathsIn(settings, searchVariable)];
  // The child works in another folder.
  return folders.map((folder) => path.resolve(folder));
}
