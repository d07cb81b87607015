// Node reserves 10 GB of addresses for each WebAssembly module, such as the C++ parser. `ulimit -v` may forbid that.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { InputError } from '../data/input-error';
import { endings } from './interruption';

const leanFlag = '--disable-wasm-trap-handler';
const limitsFile = '/proc/self/limits';
const roomyLimit = 32 * 2 ** 30;
const wasmPage = 2 ** 16;
/** A module reserves all that it may grow to, and Node needs the rest. */
const moduleShare = 1 / 8;

/** In bytes. */
function addressLimit(): number {
  const limits = existsSync(limitsFile) ? readFileSync(limitsFile, 'utf8') : '';
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}

const limitAdvice = () =>
  `"ulimit -v" allows ${Math.round(addressLimit() / 2 ** 20)} MB. Raise that limit`;

export function needsLeanNode(): boolean {
  return (
    addressLimit() < roomyLimit &&
    !process.execArgv.includes(leanFlag) &&
    process.allowedNodeEnvironmentFlags.has(leanFlag)
  );
}

/** Runs this command line again in a Node that reserves less, and ends as that does. */
export async function runInLeanNode(): Promise<void> {
  const pages = Math.floor((addressLimit() * moduleShare) / wasmPage);
  const flags = [...process.execArgv, leanFlag, `--wasm-max-mem-pages=${pages}`];
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], {
    stdio: 'inherit',
    // glibc would reserve 64 MB for each thread.
    env: { MALLOC_ARENA_MAX: '1', ...process.env },
  });
  for (const name of endings) process.on(name, () => child.kill(name));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
  if (signal === null) process.exitCode = code ?? undefined;
  else if (endings.some((name) => name === signal))
    process.removeAllListeners(signal).kill(process.pid, signal);
  else
    throw new InputError(
      `Node was ended by ${signal}, most likely for lack of memory. ${limitAdvice()}.`,
    );
}

/** The cause and the way out, for an error that comes of the limit. */
export function explainAddressLimit(error: unknown): string | undefined {
  const isAllocation = error instanceof RangeError && /allocat|out of memory/i.test(error.message);
  if (addressLimit() === Infinity || !isAllocation) return undefined;
  const other = process.execArgv.includes(leanFlag)
    ? ''
    : `, or start Opvet as "node ${leanFlag} ${process.argv[1] ?? ''}" with Node 20.15 or later`;
  return `There is too little address space: ${limitAdvice()}${other}.`;
}
