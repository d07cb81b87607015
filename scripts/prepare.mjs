// The set-up that start, test and bench share. It imports no package, as none may be installed yet.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { root } from './paths.mjs';

/** Runs a program in the project's root, and ends this script if it fails. */
export function run(program, args) {
  const shell = process.platform === 'win32' && program === 'npm';
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', shell });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function modified(file) {
  return statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function installAndBuild() {
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
    run('npm', ['ci', '--include=dev']);
  }
  run(process.execPath, ['scripts/build.mjs']);
}

const couldNotDoTheJob = 2;

export function showOpvet(...args) {
  console.log(`\n$ opvet ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  // The examples have bugs on purpose, so findings are no failure here.
  if (status === null || status >= couldNotDoTheJob) process.exit(couldNotDoTheJob);
}
