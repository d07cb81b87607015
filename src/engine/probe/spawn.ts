// Starts a probe's process. The command line does that before all else has loaded, so this file imports little.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { distFile } from '../../data/dist-file';
import { newMark } from './descendants';
import { childEnvironment } from './environment';
import { unreportedSpelling } from './node/crash-reporter';

export interface Spawned {
  process: ChildProcess;
  node: string;
  environment: NodeJS.ProcessEnv;
  /** Whatever the process starts inherits this. */
  mark: string;
}

export function spawnProbe(node: string, environment: NodeJS.ProcessEnv): Spawned {
  const mark = newMark();
  const child = spawn(unreportedSpelling(node), [distFile('probe.js')], {
    env: { ...environment, [mark]: '1' },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
    // A group of its own, so that whatever it starts can be ended with it.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  return { process: child, node, environment, mark };
}

/** For the default settings, since the real ones are not read yet. A load that needs another replaces it. */
export function spawnAhead(): Spawned[] {
  try {
    return [spawnProbe(process.execPath, childEnvironment({}, []))];
  } catch {
    // The load that would have used it meets the same fault, and reports it.
    return [];
  }
}
