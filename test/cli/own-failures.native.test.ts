// A bug in Opvet, or a machine that it cannot work on, is exit status 2 with the cause.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { createLoader } from '../../src/editor/libraries/load-job';
import { createInspector } from '../../src/engine';
import { cli, opvet } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inEachFormat } from '../support/formats';
import { scratchFolder } from '../support/scratch';

const host = path.join(examplesFolder, 'host/host.c');
const source = '#include <dlfcn.h>\nvoid f() { dlclose(dlopen("a.so", 1)); }';

/** Options under which `fault` takes the place of a read of bad.c, and of those after it. */
function failing(fault, { fromRead = 1 } = {}) {
  const cwd = scratchFolder({
    'bad.c': source,
    'good.c': source,
    'fault.cjs': `
      const fs = require('fs'), read = fs.readFileSync;
      let reads = 0;
      fs.readFileSync = (file, ...rest) => {
        if (String(file).endsWith('bad.c') && ++reads >= ${fromRead}) { ${fault} }
        return read(file, ...rest);
      };`,
  });
  return { cwd, env: { ...process.env, NODE_OPTIONS: '--require ./fault.cjs' } };
}

const bug = 'throw new TypeError("planted");';

test('an exception in the analysis is no pass, in any format', () => {
  const said = expect.stringMatching(/bug in Opvet.*planted|planted.*bug in Opvet/s);
  expect(inEachFormat(['lint', '.'], failing(bug, { fromRead: 2 }))).toEqual({
    exits: [2],
    isSuccessful: false,
    text: said,
    json: said,
    sarif: said,
  });
});

test('nor is one as a file is first taken in, and the findings of other files are kept', () => {
  const { status, stdout } = opvet(['lint', 'bad.c', host], failing(bug));
  expect([status, stdout]).toEqual([2, expect.stringContaining('[double-env]')]);
});

test('a file that the system will not give is only skipped', () => {
  const { status, stdout } = opvet(['lint', '.'], failing('read("absent");'));
  expect([status, stdout]).toEqual([0, expect.stringContaining('skipped: It cannot be read')]);
});

test.each([
  ['an uncaught exception', `setImmediate(() => { ${bug} });`],
  ['a lost rejection', 'Promise.reject(new Error("planted"));'],
  [
    'a wait that nothing ends',
    'WebAssembly.instantiate = () => new Promise(() => {}); globalThis.setInterval = () => 0;',
  ],
])('%s is an internal error', (_, fault) => {
  expect(opvet(['lint', '.'], failing(fault))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('opvet: internal error'),
  });
});

test('the editor logs a library that it fails to read', async () => {
  const errors = [];
  const load = createLoader({
    inspector: createInspector(),
    isTrusted: () => false,
    onError: (error) => errors.push(error.message),
  });
  const file = path.join(scratchFolder(), 'gone.so');
  await load({ path: file, spelling: file, stamp: 'old', settings: {} });
  expect(errors).toEqual([`There is no file ${file}.`]);
});

function limited(gigabytes, ...args) {
  const script = `ulimit -c 0 && ulimit -v ${gigabytes * 2 ** 20} && exec "$@"`;
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, ...args], { encoding: 'utf8' });
}

test.each([1, 2, 3, 8])('lint works under ulimit -v of %i GB', (gigabytes) => {
  expect(limited(gigabytes, cli, 'lint', host, '--no-cache')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 error, 1 warning in 1 file.'),
  });
});

test('and so does the decoding of C++ names', async () => {
  const library = await compileLibrary('void RegisterCustomOps(int) {}', { language: 'cc' });
  const { status, stdout } = opvet(['inspect', library]);
  expect(limited(4, cli, 'inspect', library)).toMatchObject({ status, stdout });
});

test('a Node that dies under the limit is no silent end', () => {
  const abort = 'data:text/javascript,if(process.execArgv.length>2)process.abort()';
  expect(limited(8, '--import', abort, cli, 'lint', host, '--no-cache')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/ended by SIGABRT.*"ulimit -v" allows 8192 MB/),
  });
});

test('where it cannot work, the limit is named', () => {
  const cramped = ['--disable-wasm-trap-handler', '--wasm-max-mem-pages=1'];
  expect(limited(8, ...cramped, cli, 'lint', host, '--no-cache')).toMatchObject({
    status: 2,
    stderr:
      'opvet: There is too little address space: "ulimit -v" allows 8192 MB. Raise that limit.\n',
  });
});
