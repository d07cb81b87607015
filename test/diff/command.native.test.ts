// `opvet diff`, with each kind of side.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { opvet, opvetJson } from '../support/cli';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { lineOf } from './support';

const cwd = scratchFolder();
const at = (name) => path.join(cwd, name);
const diff = (...args) => opvetJson(['diff', ...args], { cwd });
const text = (...args) => opvet(['diff', ...args], { cwd });
const containing = (words) => expect.stringContaining(words);

beforeAll(async () => {
  const of = (...names) => ortPlugin(names.map((name) => `ADD(new_op("${name}"));`).join(''));
  const [one, two, other, broken, faulty, numbered] = await Promise.all([
    of('A'),
    of('A', 'B'),
    of('C'),
    ortPlugin('abort();'),
    ortPlugin('ADD(new_op("Twice")); ADD(new_op("Twice"));'),
    of('Conv1', 'Conv2'),
  ]);
  const files = {
    'one.so': one,
    'two.so': two,
    'broken.so': broken,
    'old/libops.so.1.0': two,
    'old/libfirst.so': other,
    'new/lib/libops.so.2.0': one,
    'new/libsecond.so': other,
    'fewer/libops.so': two,
    'faulty/libops.so': two,
    'faulty/libbad.so': faulty,
    'unloadable/libops.so': two,
    'unloadable/libgpu.so': broken,
    'pointer/libops.so': two,
    'pointer/libfirst.so.1': __filename,
    'numbered.so': numbered,
  };
  for (const [name, library] of Object.entries(files)) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    copyFileSync(library, at(name));
  }
  for (const [name, given] of [
    ['two.json', 'two.so'],
    ['old.listing', 'old'],
  ])
    opvet(['inspect', given, '--format', 'json', '--output', name], { cwd });
});

test('a break fails the run, and has a row and a finding', () => {
  expect(text('two.so', 'one.so')).toMatchObject({
    status: 1,
    stdout: `two.so → one.so
  breaking - test::B  was removed.

one.so: error: test::B was removed. A model or a caller that relies on that stops working. [breaking-change]

1 breaking change in 1 library.
`,
  });
  expect(diff('two.so', 'one.so', '--rule', 'breaking-change=off')).toMatchObject({
    exit: 0,
    changes: [{ operator: 'test::B', change: 'removed', breaking: true, library: at('one.so') }],
  });
});

test('an addition, or no change, passes', () => {
  expect(text('one.so', 'two.so')).toMatchObject({
    status: 0,
    stdout: containing('1 harmless change in'),
  });
  expect(text('one.so', 'one.so')).toMatchObject({
    status: 0,
    stdout: containing('No changes in 1 library.'),
  });
});

test.each(['old', 'old.listing'])(
  'the libraries of %s are paired by name, and then by operators',
  (old) => {
    expect(diff(old, 'new').changes.map(lineOf)).toEqual(['! removed: test::B was removed.']);
    expect(diff(old, 'fewer').changes.map(lineOf)).toEqual([
      '! removed: libfirst.so is not in the new build.',
    ]);
    expect(diff('fewer', old).changes.map(lineOf)).toEqual(['added: libfirst.so is new.']);
  },
);

test('a listing stands for its library, as any shell saves it', () => {
  const json = readFileSync(at('two.json'), 'utf8');
  writeFileSync(at('wide.txt'), `\ufeff${json.replaceAll('\n', '\r\n')}`, 'utf16le');
  writeFileSync(at('marked.json'), `\ufeff${json}`);
  for (const listing of ['two.json', 'wide.txt', 'marked.json'])
    expect(diff(listing, 'two.so')).toMatchObject({ exit: 0, changes: [], skipped: [] });
  expect(diff('one.so', 'two.json').changes).toMatchObject([{ change: 'added' }]);
});

test('what a listing of the first release lacks is not compared, and a note says so', () => {
  const listing = path.join(__dirname, 'c7ee99b.json');
  expect(diff(listing, 'two.so')).toMatchObject({
    exit: 0,
    changes: [],
    skipped: [
      {
        path: listing,
        reason: containing('does not record attributes, GPU architectures or oldest hosts'),
      },
    ],
  });
  expect(diff(listing, 'one.so').exit).toBe(1);
});

test('an old build that does not load is no pass', () => {
  expect(diff('broken.so', 'one.so')).toMatchObject({
    exit: 2,
    changes: [],
    skipped: [{ reason: containing('crashed') }],
  });
  expect(text('broken.so', 'one.so').stdout).toContain('No changes seen');
});

test.each([
  ['it is empty', () => ''],
  ['it is not whole JSON', (json) => json.slice(0, 300)],
  ['"schemaVersion" is missing', () => '{ "name": "a package" }'],
  ['has format 2', (json) => json.replace('"schemaVersion": 1', '"schemaVersion": 2')],
  ['"libraries.0.operators.0.opset" is missing', (json) => json.replace('"opset"', '"opsets"')],
  ['the kind "jax"', (json) => json.replace('ort-custom-ops', 'jax')],
  ['it has no library', () => '{ "schemaVersion": 1, "libraries": [] }'],
])('a listing is refused with: %s', (words, damage) => {
  writeFileSync(at('bad.json'), damage(readFileSync(at('two.json'), 'utf8')));
  expect(text('bad.json', 'one.so')).toMatchObject({ status: 2, stderr: containing(words) });
});

test('the report does not replace a side', () => {
  expect(text('two.json', 'one.so', '--output', 'two.json').status).toBe(2);
  expect(diff('two.json', 'two.so').exit).toBe(0);
});

test('a fault that a listing left out, as its rule was off, is not new', () => {
  const off = ['--rule', 'invalid-registration=off'];
  opvet(['inspect', 'faulty', '--format', 'json', '--output', 'off.json', ...off], { cwd });
  expect(diff('off.json', 'faulty', ...off)).toMatchObject({ exit: 0, changes: [] });
  expect(diff('off.json', 'faulty')).toMatchObject({ exit: 1, changes: [] });
});

test("a listing's fault on a line of source stays with its library", () => {
  const listing = opvetJson(['inspect', 'faulty'], { cwd });
  listing.findings[0].location = { path: at('ops.c'), line: 3 };
  writeFileSync(at('lines.json'), JSON.stringify(listing));
  expect(diff('lines.json', 'faulty')).toMatchObject({ exit: 0, changes: [] });
  expect(diff('faulty', 'lines.json')).toMatchObject({ exit: 0, changes: [] });
});

test('a library that is gone is a break, though it did not load here', () => {
  expect(diff('unloadable', 'fewer').changes.map(lineOf)).toEqual([
    '! removed: libgpu.so is not in the new build.',
  ]);
});

test('an old library that cannot be read is no pass in a folder either', () => {
  expect(diff('pointer', 'old').exit).toBe(2);
  expect(diff('pointer', 'fewer').exit).toBe(0);
});

test('in SARIF, a break keeps its fingerprint when one of a like name is mended', () => {
  const run = JSON.parse(text('numbered.so', 'one.so', '--format', 'sarif').stdout).runs[0];
  expect(run.results.map((each) => each.partialFingerprints.primaryLocationLineHash)).toEqual(
    Array(2).fill(expect.stringMatching(/:1$/)),
  );
  expect(run.tool.driver.rules.filter(({ help }) => help.markdown.includes('](#'))).toEqual([]);
});

test('a later folder of models is not passed over in silence', () => {
  mkdirSync(at('models'));
  for (const name of ['net.onnx', 'models/net.onnx'])
    writeFileSync(at(name), model([node('test::A')]));
  expect(opvetJson(['model', 'net.onnx', 'models', 'one.so'], { cwd }).skipped).toMatchObject([
    { path: at('models'), reason: containing('Its models were not checked') },
  ]);
});
