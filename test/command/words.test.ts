// The text that `opvet run` reads and writes, with no library.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord, shellWords } from '../../src/data/shell-words';
import { AttributeText, attributeValues } from '../../src/engine/run/attribute-values';
import { repeatOf } from '../../src/engine/run/repeat';
import { requestOf } from '../../src/engine/run/request';
import { durationText, runRows } from '../../src/report/run-text';

const one = [{ type: 'float', arity: 'required' }];
const operator = { name: 'Op', domain: 'a', inputs: one, outputs: one };
const typed = (texts, known = operator) => {
  const attributes = Object.fromEntries(
    texts.map(([name, text]) => [name, new AttributeText(text)]),
  );
  return attributeValues(known, { attributes, folder: '.' });
};
const splitByShell = (line) =>
  execFileSync('sh', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);

test('a shell reads quoted words back', () => {
  const words = [...fc.sample(fc.string(), { seed: 1, numRuns: 300 }), 'a\nb', '日本', '~', '*'];
  expect(splitByShell(shellWords(words, 'linux'))).toEqual(words);
});

test.each([
  ['C:\\a\\b.dll', 'C:\\a\\b.dll'],
  ['C:\\a b\\', '"C:\\a b\\\\"'],
  ['["a\\"b"]', '"[\\"a\\\\\\"b\\"]"'],
])('%s is quoted for Windows', (word, quoted) => {
  expect(shellWord(word, 'win32')).toBe(quoted);
});

test.each([
  ['2', 'int', 2n],
  ['2.0', 'float', 2],
  ['true', 'int', 1n],
  ['[1, 2]', 'ints', [1n, 2n]],
  ['[1, 2e0]', 'floats', [1, 2]],
  ['nearest', 'string', 'nearest'],
  ['"2"', 'string', '2'],
  ['{"a": 1}', 'string', '{"a": 1}'],
  ['float:2', 'float', 2],
])('where attributes are not known, %s is %s', (text, type, value) => {
  expect(typed([['a', text]])).toEqual([{ name: 'a', type, value }]);
});

test('the repeat command gives the same attributes, whether they are known or not', () => {
  const attributes = [
    { name: 'a', type: 'float', value: -Infinity },
    { name: 'b', type: 'int', value: -(2n ** 63n) },
    { name: 'c', type: 'string', value: `"it's" 12` },
    { name: 'd', type: 'floats', value: [1, NaN] },
    { name: 'e', type: 'ints', value: [] },
    { name: 'f', type: 'tensor', value: { type: 'uint8', shape: [2], data: Uint8Array.of(1, 2) } },
    { name: 'g', type: 'string', value: '12' },
  ];
  for (const known of [operator, { ...operator, attributes }]) {
    const words = splitByShell(repeatOf('/lib.so', {}, known, attributes, 1));
    const texts = words
      .filter((_, at) => words[at - 1] === '--attr')
      .map((word) => [word[0], word.slice(2)]);
    expect(typed(texts, known)).toEqual(attributes);
  }
});

test('plain values take the type of a later input, where all must have one', () => {
  const inputs = [{ type: 'any', arity: 'variadic', homogeneous: true }];
  const given = { name: '', operator: 'Op', inputs: [[1], 'int32:[2]'], folder: '.' };
  const request = requestOf(given, [{ ...operator, inputs }], '/lib.so');
  expect(request.inputs.map(({ type }) => type)).toEqual(['int32', 'int32']);
});

test('a name that several domains have must be given with one', () => {
  const given = { name: '', operator: 'Op', inputs: [[1]], folder: '.' };
  const operators = [operator, { ...operator, domain: 'b' }];
  expect(() => requestOf(given, operators, '/lib.so')).toThrow('Name one of a::Op, b::Op.');
});

test.each([
  [3.14, '3.1 µs'],
  [999.9, '1 ms'],
  [12_345, '12.3 ms'],
  [2.5e6, '2.5 s'],
])('%d microseconds is %s', (microseconds, text) => {
  expect(durationText(microseconds)).toBe(text);
});

test('the rows of overloads name their types', () => {
  const run = (operator, type) => ({
    operator,
    status: 'passed',
    inputs: [{ type }],
    findings: [],
  });
  const runs = [run('Add', 'float'), run('Add', 'int64'), run('Other', 'float')];
  expect(runRows(runs, [], {})).toEqual([
    '  passed     Add (float)',
    '  passed     Add (int64)',
    '  passed     Other',
  ]);
});
