import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { root } from '../../scripts/paths.mjs';

export const distFolder = path.join(root, 'dist');
export const cli = path.join(distFolder, 'cli.js');

/** Runs the built CLI, or the copy of it that `cli` names. */
export function opvet(args, { cli: script = cli, ...options } = {}) {
  return spawnSync(process.execPath, [script, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
  });
}

/** Runs the built CLI for its JSON report, with the exit status beside it. */
export function opvetJson([command, ...args], options = {}) {
  const { status, stdout, stderr } = opvet([command, '--format', 'json', ...args], options);
  if (!stdout) throw new Error(`opvet ${command} exited with ${status}: ${stderr}`);
  return { exit: status, ...JSON.parse(stdout) };
}
