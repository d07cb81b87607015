import path from 'node:path';
import { pathsIn, searchPathOf, searchVariable } from '../../binary/search-path';
import type { LoadSettings } from '../../data/settings';
import { loaderFile, loaderFolder } from './loader-paths';

/** These would slow the child down or run someone else's JavaScript in it. */
const dropped = /^(NODE_(OPTIONS|EXTRA_CA_CERTS|V8_COVERAGE|CHANNEL_FD)|VSCODE_\w+)$/;

export function childEnvironment(settings: LoadSettings, preloads: string[]): NodeJS.ProcessEnv {
  const lists = {
    [searchVariable]: searchPathOf(settings).map(loaderFolder),
    LD_PRELOAD: [...preloads.map(loaderFile), ...pathsIn(settings, 'LD_PRELOAD')],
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
