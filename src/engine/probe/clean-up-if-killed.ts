// Cleans up after an Opvet that is killed outright, and so can run no code of its own.
import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Writable } from 'node:stream';

/**
 * Keeps the latest list of leftovers, and removes them when its input closes. It is a shell, because a
 * second Node would add its start to every run. A killed process may fork once more, hence the rounds.
 */
const script = `
while read -r latest; do leftovers=$latest; done
for leftover in $leftovers; do case $leftover in
  process=*) kill -s KILL -- "\${leftover#*=}" ;;
  mark=*) for round in 1 2 3 4 5 6 7 8; do
    marked=$(grep -ls "\${leftover#*=}" /proc/[0-9]*/environ | cut -d/ -f3)
    [ -n "$marked" ] || break
    kill -s KILL $marked
  done ;;
esac; done
for leftover in $leftovers; do case $leftover in
  folder=?*) rm -rf -- "$1/\${leftover#*=}" ;;
esac; done`;

/** A negative `process` is a group. A `mark` is in the environment, and a `folder` in the temporary one. */
export type Leftover = { process: number } | { mark: string } | { folder: string };

const leftovers = new Set<string>();
let input: Writable | undefined;

function startShell(): Writable | undefined {
  const shell = spawn('/bin/sh', ['-c', script, 'opvet-clean-up', path.resolve(tmpdir())], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of a signal to Opvet's group.
    detached: true,
  });
  // No job depends on it. If it is lost, the next change starts another.
  const forget = () => (input = undefined);
  shell.on('error', forget).on('exit', forget).unref();
  // There is no pipe when descriptors have run out.
  return (shell.stdin as Writable | undefined)?.on('error', () => undefined);
}

function sendList(): void {
  if (process.platform === 'win32') return;
  try {
    (input ??= startShell())?.write(`${[...leftovers].join(' ')}\n`);
  } catch {
    // There is no memory for another process.
  }
}

/** Has the leftover removed if this process ends before the returned function is called. */
export function ifKilled(leftover: Leftover): () => void {
  const word = Object.entries(leftover).flat().join('=');
  leftovers.add(word);
  sendList();
  return () => {
    if (leftovers.delete(word)) sendList();
  };
}
