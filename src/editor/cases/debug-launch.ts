// What a Debug terminal is to run. No shell sees it.
import path from 'node:path';
import type { LoadSettings } from '../../data/settings';

export interface DebugLaunch {
  /** For Node: the command line's file, and its arguments. */
  args: string[];
  cwd: string;
  environment: Record<string, string>;
}

export const launchVariable = 'OPVET_DEBUG_LAUNCH';

/** VS Code expands `${…}` in what a terminal is started with, and a case may have any name. */
export const encodeLaunch = (launch: DebugLaunch) =>
  Buffer.from(JSON.stringify(launch)).toString('base64');

export const decodeLaunch = (text: string) =>
  JSON.parse(Buffer.from(text, 'base64').toString()) as DebugLaunch;

/** Paths are absolute. `settings` already hold what opvet.json says. */
export function debugLaunch(
  cli: string,
  library: string,
  { file, name }: { file: string; name: string },
  settings: LoadSettings,
): DebugLaunch {
  const { runtime, entry, timeoutSeconds, searchPaths = [], environment = {} } = settings;
  // With "=", a value that starts with a dash is no flag.
  const flag = (key: string, value: string | number | undefined) =>
    value === undefined ? [] : [`--${key}=${value}`];
  return {
    args: [
      ...[cli, 'run', library, '--debug', '--no-config'],
      ...flag('cases', file),
      ...flag('case', name),
      ...flag('runtime', runtime),
      ...flag('entry', entry),
      ...flag('timeout', timeoutSeconds),
      ...searchPaths.flatMap((folder) => flag('search-path', folder)),
    ],
    cwd: settings.folders?.[0] ?? path.dirname(file),
    environment,
  };
}
