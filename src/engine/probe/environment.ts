import path from 'node:path';
import type { LoadSettings } from '../../data/settings';
import { loaderFile, loaderFolder } from './loader-paths';

/** These would slow the child down or run someone else's JavaScript in it. */
const dropped = /^(NODE_(OPTIONS|EXTRA_CA_CERTS|V8_COVERAGE|CHANNEL_FD)|VSCODE_\w+)$/;

const searchVariables: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'PATH',
  darwin: 'DYLD_LIBRARY_PATH',
};
const searchVariable = searchVariables[process.platform] ?? 'LD_LIBRARY_PATH';

function inherited(settings: LoadSettings, name: string): string[] {
  // Windows does not mind the case, and its users write Path.
  const isNamed = ([key]: [string, string]) =>
    (process.platform === 'win32' ? key.toUpperCase() : key) === name;
  const value = Object.entries(settings.environment ?? {}).find(isNamed)?.[1] ?? process.env[name];
  return value ? value.split(path.delimiter) : [];
}

/** The folders that the child's loader searches before the system's. */
export function searchPathOf(settings: LoadSettings): string[] {
  const folders = [...(settings.searchPaths ?? []), ...inherited(settings, searchVariable)];
  // The child works in another folder.
  return folders.map((folder) => path.resolve(folder));
}

export function childEnvironment(settings: LoadSettings, preloads: string[]): NodeJS.ProcessEnv {
  const lists = {
    [searchVariable]: searchPathOf(settings).map(loaderFolder),
    LD_PRELOAD: [...preloads.map(loaderFile), ...inherited(settings, 'LD_PRELOAD')],
  };
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !dropped.test(name))),
    ...settings.environment,
    ...Object.fromEntries(
      Object.entries(lists).flatMap(([name, list]) =>
        list.length > 0 ? [[name, list.join(path.delimiter)]] : [],
      ),
    ),
    // In the desktop editor, the program that runs us is Electron.
    ELECTRON_RUN_AS_NODE: '1',
    ORT_DISABLE_TELEMETRY: '1',
  };
}
