// Runs the user's program under the observer.
import { spawn } from 'node:child_process';
import type { ChildProcess, StdioOptions } from 'node:child_process';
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
  /** Ends the program. What was seen until then is still reported, with a reason such as "on SIGTERM". */
  stop?: AbortSignal;
  /** Descriptors of this process, above 2, that the program inherits. Not with `connect`. */
  descriptors?: number[];
  /** Starts the program with SIGHUP ignored. */
  ignoresHangUp?: boolean;
}

interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Milliseconds from its start to its exit. */
  lasted: number;
}

export interface ProgramEnd extends Exit {
  id: number;
  /** Whether `stop` came before the program's own end. */
  wasStopped: boolean;
}

function environmentOf(
  { environment, searchPaths = [], ignoresHangUp }: Program,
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
    ...(ignoresHangUp && { OPVET_NOHUP: '1' }),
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

/** Gives a child each of these descriptors under its own number. */
function sharing(descriptors: number[]): StdioOptions {
  return Array.from({ length: Math.max(...descriptors) + 1 }, (_, number) =>
    descriptors.includes(number) ? number : 'ignore',
  );
}

function whyNotStarted(name: string, { code, message }: NodeJS.ErrnoException): InputError {
  const hint = name.includes('/') ? '' : ` For a file in the working folder, write ./${name}.`;
  if (code === 'ENOENT') return new InputError(`There is no program ${name}.${hint}`);
  return new InputError(
    code === 'EACCES' ? `${name} is not executable.` : `Cannot run ${name}: ${message}`,
  );
}

/** Settles when the program has ended and its output has been read. */
function endOf(child: ChildProcess, name: string): Promise<Exit> {
  const start = performance.now();
  let lasted = 0;
  let drain: NodeJS.Timeout | undefined;
  return new Promise<Exit>((resolve, reject) => {
    child.on('error', (error) => reject(whyNotStarted(name, error)));
    child.on('close', (code, signal) => resolve({ code, signal, lasted }));
    child.on('exit', () => {
      lasted = performance.now() - start;
      // A process that the program left running may hold its pipes open.
      drain = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), drainMilliseconds);
    });
  }).finally(() => clearTimeout(drain));
}

/** What a program leaves running as it ends by itself is left alone. Otherwise all that it started ends with it. */
export async function runProgram(program: Program, observation: Observation): Promise<ProgramEnd> {
  const { command, cwd, connect, stop, descriptors = [] } = program;
  const [name = '', ...args] = command;
  if (name === '') throw new InputError('Name a program to trace.');
  // A program on the terminal must stay in its group. Any other gets one, to be ended as a whole.
  const detached = connect !== undefined;
  const mark = newMark();
  const child = spawn(name, args, {
    cwd,
    detached,
    env: { ...environmentOf(program, observation), [mark]: '1' },
    stdio: detached ? 'pipe' : sharing([0, 1, 2, ...descriptors]),
  });
  const ended = endOf(child, name);
  const id = child.pid;
  if (id === undefined) return { ...(await ended), id: 0, wasStopped: false };

  const target = detached ? -id : id;
  const withdrawals = [ifKilled({ process: target }), ifKilled({ mark })];
  let grace: NodeJS.Timeout | undefined;
  function askToEnd(): void {
    sendSignal(target, 'SIGTERM');
    grace = setTimeout(sendSignal, graceMilliseconds, target, 'SIGKILL');
  }
  if (stop?.aborted) askToEnd();
  stop?.addEventListener('abort', askToEnd);
  connect?.(child);

  try {
    return { ...(await ended), id, wasStopped: stop?.aborted ?? false };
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
