import path from 'node:path';
import { pathsIn, searchPathOf, searchVariable } from '../../binary/search-path';
import type { LoadSettings } from '../../data/settings';
import { loaderFile, loaderFolder } from './loader-paths';
import { reporterVariable } from './node/crash-reporter';

/** These would slow the child down or run someone else's JavaScript in it. */
const dropped = /^(NODE_(OPTIONS|EXTRA_CA_CERTS|V8_COVERAGE|CHANNEL_FD)|VSCODE_\w+)$/;

/** VS Code's snap points variables such as LOCPATH at its own files, and keeps the user's values under this suffix. */
const beforeSnap = '_VSCODE_SNAP_ORIG';

function inherited(): NodeJS.ProcessEnv {
  const variables = Object.entries(process.env).flatMap(([name, value]) => {
    const original = process.env[name + beforeSnap];
    const isDropped =
      dropped.test(name) || reporterVariable.test(name) || name.endsWith(beforeSnap);
    return isDropped || original === '' ? [] : [[name, original ?? value] as const];
  });
  return Object.fromEntries(variables);
}

export function childEnvironment(settings: LoadSettings, preloads: string[]): NodeJS.ProcessEnv {
  const lists = {
    [searchVariable]: searchPathOf(settings).map(loaderFolder),
    LD_PRELOAD: [...preloads.map(loaderFile), ...pathsIn(settings, 'LD_PRELOAD')],
  };
  return {
    ...inherited(),
    ...settings.environment,
    ...Object.fromEntries(
      Object.entries(lists).flatMap(([name, list]) =>
        list.length > 0 ? [[name, list.join(path.delimiter)]] : [],
      ),
    ),
    // With no plain Node, the desktop editor's child is Electron.
    ELECTRON_RUN_AS_NODE: '1',
    ORT_DISABLE_TELEMETRY: '1',
  };
}
