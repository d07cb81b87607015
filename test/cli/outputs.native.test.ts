// --output and --save lose nothing, and are refused before the work is done.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { model, node } from '../model/support/encode';
import { opvet } from '../support/cli';
import { compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const net = model([node('Relu', ['x'], ['y'])]);
const cwd = scratchFolder({
  'a.cpp': 'int a;',
  'src/b.h': 'int b;',
  'net.onnx': net,
  'net.bin': net,
  'serve.py': 'print(1)',
  launch: '#!/bin/sh\n',
  'data.txt': 'what the program reads',
  'settings.json': '{}',
  'ops.opvet.json': '{ "version": 1, "cases": [] }',
});
const at = (name) => path.join(cwd, name);
const run = (line) => opvet(line.split(' '), { cwd });

beforeAll(async () => {
  // Each leaves a mark if it is run.
  await ortPlugin('fopen("ran", "w"); ADD(new_op("Only"));', { folder: cwd, name: 'ops.so' });
  await compileProgram('#include <stdio.h>\nint main() { return !fopen("ran", "w"); }', {
    folder: cwd,
    name: 'app',
  });
  fs.symlinkSync('a.cpp', at('soft.txt'));
  fs.linkSync(at('a.cpp'), at('hard.txt'));
  fs.symlinkSync('src/b.h', at('header.txt'));
  fs.symlinkSync('src', at('linked'));
  fs.symlinkSync('absent/report', at('dangling'));
  fs.symlinkSync('new.json', at('to-new'));
});

const contents = () =>
  fs
    .readdirSync(cwd, { recursive: true })
    .sort()
    .map((name) => [name, fs.lstatSync(at(name)).isFile() && fs.readFileSync(at(name), 'hex')]);

test.each([
  ['lint a.cpp --output a.cpp', 'an input'],
  ['lint a.cpp --output linked/../a.cpp', 'an input'],
  ['lint a.cpp --output soft.txt', 'an input'],
  ['lint a.cpp --output hard.txt', 'an input'],
  ['lint --output a.cpp src', 'a source file'],
  ['lint src --output header.txt', 'a source file'],
  ['lint src --config settings.json --output settings.json', 'an input'],
  ['inspect ops.so --output ops.so', 'an input'],
  ['inspect . --output ops.so', 'a library'],
  ['check ops.so --output ops.opvet.json', 'a cases file'],
  ['model net.onnx ops.so --output net.onnx', 'an input'],
  ['run ops.so --op Only --output net.onnx', 'a model'],
  ['rules --output net.bin', 'a binary file'],
  ['rules --output serve.py', 'a source file'],
  ['self-test --output launch', 'a script'],
  ['trace --save app ./app', 'an input'],
  ['trace --output app sh -c ./app;', 'a library or a program'],
  ['trace --save data.txt ./app --data=data.txt', 'an input'],
  ['trace --save new.json --output to-new ./app', 'both name'],
  ['trace --save absent/t ./app', 'no folder absent'],
  ['trace --output src ./app', 'it is a folder'],
  ['inspect ops.so --output dangling', 'ENOENT'],
  [`inspect ops.so --output ${'long'.repeat(70)}`, 'ENAMETOOLONG'],
  ['inspect ops.so --output ', 'the name is empty'],
  ['run ops.so --op Only --save a.cpp/out', 'Cannot save in a.cpp/out'],
  ['run ops.so --op Only --save out --output out', 'as a folder'],
])('%s is refused, and nothing runs or changes', (line, cause) => {
  const before = contents();
  expect(run(line)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
  expect(contents()).toEqual(before);
});

test('an earlier report or trace is replaced, and a device is written to', () => {
  const options = { cwd: scratchFolder({ 'a.c': 'int a;' }) };
  const statusOf = (line) => opvet(line.split(' '), options).status;
  for (const format of ['text', 'json', 'sarif', 'text'])
    expect(statusOf(`lint . --format ${format} --output report`)).toBe(0);
  expect(fs.readFileSync(path.join(options.cwd, 'report'), 'utf8')).toMatch(/^No findings/);
  for (const file of ['t.opvet-trace', 't.opvet-trace', '/dev/null'])
    expect(statusOf(`trace --save ${file} --output /dev/null true`)).toBe(0);
});

test('a log keeps its lines when the report goes to the stream that fills it', () => {
  const log = path.join(scratchFolder({ log: 'earlier\n' }), 'log');
  const descriptor = fs.openSync(log, 'a');
  const line = ['trace', '--output', '/dev/stderr', 'sh', '-c', 'echo printed >&2'];
  expect(opvet(line, { stdio: ['ignore', 'ignore', descriptor] }).status).toBe(0);
  fs.closeSync(descriptor);
  expect(fs.readFileSync(log, 'utf8')).toMatch(/^earlier\nprinted\n.*^No findings/ms);
});

test('a source file keeps its text when the report goes to another of its names', () => {
  const folder = scratchFolder({ 'src/a.c': 'int a;' });
  fs.linkSync(path.join(folder, 'src/a.c'), path.join(folder, 'report'));
  expect(opvet(['lint', 'src', '--output', 'report'], { cwd: folder }).status).toBe(0);
  expect(fs.readFileSync(path.join(folder, 'src/a.c'), 'utf8')).toBe('int a;');
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'run --save', () => {
  test('makes the folder for the report too, and never replaces what the run reads', async () => {
    const folder = scratchFolder({
      'a.opvet.json': JSON.stringify({
        version: 1,
        cases: [{ name: 'a', operator: 'Twice', inputs: ['out/a.output_0.npy'] }],
      }),
    });
    await buildExamples(path.join(folder, 'build'));
    const save = (line) =>
      opvet(['run', 'build', '--runtime', npmRuntime, '--save', 'out', ...line.split(' ')], {
        cwd: folder,
      });
    expect(save('--op Twice --input [1] --output out/report.txt').status).toBe(0);
    const file = path.join(folder, 'out/output_0.npy');
    const saved = fs.readFileSync(file);
    fs.symlinkSync(file, path.join(folder, 'x.npy'));
    fs.copyFileSync(file, path.join(folder, 'out/a.output_0.npy'));

    for (const line of ['--op Twice --input float:x.npy', '--case a']) {
      const { status, stdout, stderr } = save(`${line} --overwrite --format sarif`);
      expect([status, stderr]).toEqual([2, expect.stringContaining('this run reads')]);
      expect(JSON.parse(stdout).runs[0].invocations[0].executionSuccessful).toBe(false);
    }
    expect(fs.readFileSync(file)).toEqual(saved);
  });
});
