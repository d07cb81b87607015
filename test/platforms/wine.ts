// The Windows package's command, run by Windows's Node under wine.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { exampleHeaders } from '../../scripts/compile.mjs';
import { root } from '../../scripts/paths.mjs';
import { findTool } from '../../scripts/tools.mjs';
import { findProgram } from '../../src/binary/programs';
import { scratchFolder } from '../support/scratch';
import { unpackedPackage } from './packages';

const mingw = (tool) => findProgram(`x86_64-w64-mingw32-${tool}`);
const compilers = { c: mingw('gcc-posix'), cc: mingw('g++-posix') };

/** For `describeWith`. */
export const windowsParts = {
  wine: findProgram('wine'),
  'mingw-w64': compilers.c && compilers.cc,
  unzip: findProgram('unzip'),
  "conda-forge's Node for Windows": findTool('node-for-windows'),
};

export const windowsRuntime = path.join(
  root,
  'node_modules/onnxruntime-node/bin/napi-v6/win32/x64/onnxruntime.dll',
);

export const onWindows = (file) => `Z:${file.replaceAll('/', '\\')}`;

/** Compiles source text into a DLL that needs none of the compiler's own. */
export function compileDll(
  text,
  { name = 'plugin.dll', folder = scratchFolder(), flags = [], language = 'c' } = {},
) {
  const source = path.join(scratchFolder(), `source.${language}`);
  const dll = path.join(folder, name);
  writeFileSync(source, text);
  mkdirSync(folder, { recursive: true });
  const options = ['-shared', '-static', `-I${exampleHeaders}`];
  execFileSync(compilers[language], [source, '-o', dll, ...options, ...flags]);
  return dll;
}

/** An import library for `dll`, from the lines of a module definition's EXPORTS. */
export function importLibrary(dll, exports) {
  const folder = scratchFolder({ 'in.def': `LIBRARY ${dll}\nEXPORTS\n${exports.join('\n')}\n` });
  execFileSync(mingw('dlltool'), ['-d', 'in.def', '-l', 'out.a'], { cwd: folder });
  return path.join(folder, 'out.a');
}

/** One wine prefix for the enclosing suite. */
export function useWine() {
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    LANG: 'C.UTF-8',
    ORT_DISABLE_TELEMETRY: '1',
    WINEDEBUG: '-all',
    // Otherwise wine would offer to download a .NET runtime and a browser, and would debug a crash.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winedbg.exe=',
  };
  const quietly = (program, ...args) => spawnSync(program, args, { env, stdio: 'ignore' });
  let cli;
  beforeAll(async () => {
    cli = path.join(await unpackedPackage('win32-x64'), 'dist/cli.js');
    // Otherwise wine's services start afresh for each command.
    mkdirSync(path.join(env.HOME, '.wine'));
    quietly('wineserver', '--persistent=60');
    quietly('wine', 'winecfg', '-v', 'win10');
  });
  afterAll(() => {
    quietly('wineserver', '--kill');
    quietly('wineserver', '--wait');
  });

  /** Node under wine can write to a file, but not to a pipe of Linux's. */
  function start(args, cwd = scratchFolder()) {
    const logs = ['stdout', 'stderr'].map((name) => path.join(scratchFolder(), name));
    const outputs = logs.map((log) => openSync(log, 'a'));
    const node = path.join(findTool('node-for-windows'), 'node.exe');
    const words = args.map((word) => (word.startsWith('/') ? onWindows(word) : word));
    const stdio = ['ignore', ...outputs];
    const child = spawn('wine', [node, onWindows(cli), ...words], { env, cwd, stdio });
    for (const output of outputs) closeSync(output);
    const ended = once(child, 'exit').then(([exit]) => {
      const [stdout, stderr] = logs.map((log) => readFileSync(log, 'utf8'));
      return { exit, stdout, stderr };
    });
    return { child, ended };
  }

  async function json([command, ...args], cwd = undefined) {
    const { exit, stdout, stderr } = await start([command, '--format', 'json', ...args], cwd).ended;
    if (!stdout) throw new Error(`opvet ${command} exited with ${exit}: ${stderr}`);
    return { exit, ...JSON.parse(stdout) };
  }

  return {
    start,
    json,
    async inspect(...args) {
      const { libraries, findings } = await json(['inspect', ...args]);
      return { library: libraries[0], findings };
    },
  };
}
