// Runs the user's program under the observer.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { InputError } from '../../data/input-error';
import { killMarked, newMark, sendSignal } from '../probe/descendants';
import { ifKilled } from '../probe/clean-up-if-killed';
import { loaderFolder } from '../probe/loader-paths';
import type { Observation } from './observer';

/** How long a program has to end by itself after it is asked to. */
const graceMilliseconds = 2000;
/** Long enough for a paced reader to take what the pipes hold. */
const drainMilliseconds = 1500;

export interface Program {
  command: string[];
  cwd?: string;
  /** Variables to add, or with null to remove. */
  environment?: Record<string, string | null>;
  searchPaths?: string[];
  /** Without this, the program shares this process's input, output and terminal. */
  connect?: (streams: Pick<ChildProcess, 'stdin' | 'stdout' | 'stderr'>) => void;
  /** Ends the program. What was seen until then is still reported. */
  stop?: AbortSignal;
  /** Called if `stop` comes before the program's own end. */
  onStop?: () => void;
}

export interface ProgramEnd {
  code: number | null;
  signal: NodeJS.Signals | null;
}

function environmentOf(
  { environment, searchPaths = [] }: Program,
  { preload, variables }: Observation,
): NodeJS.ProcessEnv {
  const merged: Record<string, string | null | undefined> = {
    ORT_DISABLE_TELEMETRY: '1',
    ...process.env,
    ...environment,
  };
  const before = (name: string, items: string[]) =>
    [...items, merged[name]].filter(Boolean).join(path.delimiter);
  const all = {
    ...merged,
    ...variables,
    ...(searchPaths.length > 0 && {
      LD_LIBRARY_PATH: before('LD_LIBRARY_PATH', searchPaths.map(loaderFolder)),
    }),
    // After the user's own, since a preloaded sanitizer insists on being first.
    LD_PRELOAD: [merged.LD_PRELOAD, preload].filter(Boolean).join(':'),
    // So does a linked one, though it works as well second.
    ASAN_OPTIONS: before('ASAN_OPTIONS', ['verify_asan_link_order=0']),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => typeof value === 'string'));
}

function whyNotStarted(name: string, { code, message }: NodeJS.ErrnoException): InputError {
  const hint = name.includes('/') ? '' : ` For a file in the working folder, write ./${name}.`;
  if (code === 'ENOENT') return new InputError(`There is no program ${name}.${hint}`);
  return new InputError(
    code === 'EACCES' ? `${name} is not executable.` : `Cannot run ${name}: ${message}`,
  );
}

/** Settles when the program has ended and its output has been read. */
function endOf(child: ChildProcess, name: string): Promise<ProgramEnd> {
  let drain: NodeJS.Timeout | undefined;
  return new Promise<ProgramEnd>((resolve, reject) => {
    child.on('error', (error) => reject(whyNotStarted(name, error)));
    child.on('close', (code, signal) => resolve({ code, signal }));
    child.on('exit', () => {
      // A process that the program left running may hold its pipes open.
      drain = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), drainMilliseconds);
    });
  }).finally(() => clearTimeout(drain));
}

/** What a program leaves running as it ends by itself is left alone. Otherwise all that it started ends with it. */
export async function runProgram(program: Program, observation: Observation): Promise<ProgramEnd> {
  const { command, cwd, connect, stop, onStop } = program;
  const [name = '', ...args] = command;
  if (name === '') throw new InputError('Name a program to trace.');
  // A program on the terminal must stay in its group. Any other gets one, to be ended as a whole.
  const detached = connect !== undefined;
  const mark = newMark();
  const child = spawn(name, args, {
    cwd,
    detached,
    env: { ...environmentOf(program, observation), [mark]: '1' },
    stdio: detached ? 'pipe' : 'inherit',
  });
  const ended = endOf(child, name);
  if (child.pid === undefined) return ended;

  const target = detached ? -child.pid : child.pid;
  const withdrawals = [ifKilled({ process: target }), ifKilled({ mark })];
  let grace: NodeJS.Timeout | undefined;
  function askToEnd(): void {
    onStop?.();
    sendSignal(target, 'SIGTERM');
    grace = setTimeout(sendSignal, graceMilliseconds, target, 'SIGKILL');
  }
  if (stop?.aborted) askToEnd();
  stop?.addEventListener('abort', askToEnd);
  connect?.(child);

  try {
    return await ended;
  } finally {
    clearTimeout(grace);
    stop?.removeEventListener('abort', askToEnd);
    if (stop?.aborted) {
      if (detached) sendSignal(target, 'SIGKILL');
      await killMarked(mark);
    }
    for (const withdraw of withdrawals) withdraw();
  }
}
