// Runs the user's program under the observer.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { InputError } from '../../model/input-error';
import type { Observation } from './observer';

/** How long a program has to end by itself after it is asked to. */
const graceMilliseconds = 2000;
const drainMilliseconds = 500;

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
    ...(searchPaths.length > 0 && { LD_LIBRARY_PATH: before('LD_LIBRARY_PATH', searchPaths) }),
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

export function runProgram(program: Program, observation: Observation): Promise<ProgramEnd> {
  const {
    command: [name = '', ...args],
    cwd,
    connect,
    stop,
  } = program;
  if (name === '') return Promise.reject(new InputError('Name a program to trace.'));
  // A program on the terminal must stay in its group. Any other gets one, to be ended as a whole.
  const detached = connect !== undefined;
  const child = spawn(name, args, {
    cwd,
    detached,
    env: environmentOf(program, observation),
    stdio: detached ? 'pipe' : 'inherit',
  });

  function send(signal: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, signal);
    } catch {
      // It has already ended.
    }
  }

  let timer: NodeJS.Timeout | undefined;
  function end(): void {
    send('SIGTERM');
    timer = setTimeout(send, graceMilliseconds, 'SIGKILL');
  }
  if (stop?.aborted) end();
  stop?.addEventListener('abort', end);
  connect?.(child);

  return new Promise<ProgramEnd>((resolve, reject) => {
    child.on('error', (error) => reject(whyNotStarted(name, error)));
    child.on('close', (code, signal) => resolve({ code, signal }));
    child.on('exit', () => {
      clearTimeout(timer);
      if (detached && stop?.aborted) send('SIGKILL');
      // A process that the program left running may hold its pipes open.
      timer = setTimeout(
        () => child.stdio.forEach((stream) => stream?.destroy()),
        drainMilliseconds,
      );
    });
  }).finally(() => {
    clearTimeout(timer);
    stop?.removeEventListener('abort', end);
  });
}
