import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../scripts/paths.mjs';
import { thisTarget } from '../../scripts/targets.mjs';
import { oncePerRun } from './once-per-run';

/** Packages dist/ as it stands. Building here would rewrite it under other test files. */
export async function vsixFor(target = thisTarget) {
  const script = path.join(root, 'scripts/package.mjs');
  const vsixIn = (folder) => path.join(folder, 'opvet.vsix');
  const write = (folder) =>
    promisify(execFile)(process.execPath, [
      script,
      '--no-build',
      '--target',
      target,
      vsixIn(folder),
    ]);
  return vsixIn(await oncePerRun(`package-${target}`, write));
}
