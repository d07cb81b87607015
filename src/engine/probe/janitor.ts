// Cleans up after an Opvet that is killed outright, and so can run no code of its own.
import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Writable } from 'node:stream';

/**
 * Keeps the latest list of chores, and does them when its input closes. It is a shell, because a
 * second Node would add its start to every run. A killed process may fork once more, hence the rounds.
 */
const script = `
while read -r latest; do chores=$latest; done
for chore in $chores; do case $chore in
  process=*) kill -s KILL -- "\${chore#*=}" ;;
  mark=*) for round in 1 2 3 4 5 6 7 8; do
    marked=$(grep -ls "\${chore#*=}" /proc/[0-9]*/environ | cut -d/ -f3)
    [ -n "$marked" ] || break
    kill -s KILL $marked
  done ;;
esac; done
for chore in $chores; do case $chore in
  folder=?*) rm -rf -- "$1/\${chore#*=}" ;;
esac; done`;

/** A negative `process` is a group. A `mark` is in the environment, and a `folder` in the temporary one. */
export type Chore = { process: number } | { mark: string } | { folder: string };

const chores = new Set<string>();
let input: Writable | undefined;

function hire(): Writable | undefined {
  const janitor = spawn('/bin/sh', ['-c', script, 'opvet-janitor', path.resolve(tmpdir())], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of a signal to Opvet's group.
    detached: true,
  });
  // No job depends on it. If it is lost, the next change starts another.
  const forget = () => (input = undefined);
  janitor.on('error', forget).on('exit', forget).unref();
  // There is no pipe when descriptors have run out.
  return (janitor.stdin as Writable | undefined)?.on('error', () => undefined);
}

function tell(): void {
  if (process.platform === 'win32') return;
  try {
    (input ??= hire())?.write(`${[...chores].join(' ')}\n`);
  } catch {
    // There is no memory for another process.
  }
}

/** Has the chore done if this process ends before the returned function is called. */
export function ifKilled(chore: Chore): () => void {
  const word = Object.entries(chore).flat().join('=');
  chores.add(word);
  tell();
  return () => {
    if (chores.delete(word)) tell();
  };
}
