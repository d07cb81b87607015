import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { casesFileSchema } from '../../scripts/cases-schema.mjs';
import { root } from '../../scripts/paths.mjs';
import { findCasesFiles, readCasesFile } from '../../src/engine/cases';
import { caseKeys } from '../../src/engine/cases/case-mistakes';
import { elementTypes } from '../../src/tensors/element-types';
import { scratchFolder } from '../support/scratch';

const schema = casesFileSchema();
const fitsSchema = new Ajv({ strict: false }).compile(schema);
const fileOf = (...cases) => `{ "version": 1, "cases": [\n${cases.join(',\n')}\n] }`;
const caseWith = (fields) => `{ "operator": "Scale", "inputs": [],\n${fields} }`;
const mistakesIn = (text) =>
  readCasesFile('a.opvet.json', text).mistakes.map(
    ({ location, message }) => `${location.line}: ${message}`,
  );

const clean = fileOf(
  '{ "name": "é", "operator": "demo::Scale", "attributes": { "seed": 9007199254740993 },' +
    ' "inputs": [[-9007199254740993, 1e30], "3x5", null], "expect": ["y.npy"] }',
  '{ "operator": "Split", "inputs": [], "outputs": 2, "tolerance": { "absolute": 1 } }',
);

test.each([
  ['as it is', clean],
  ['with a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['with comments and trailing commas', `/* a */${clean.replace('\n]', ', // b\n],')}`],
])('a file is read %s, with every digit of its integers', (_, content) => {
  const folder = scratchFolder({ 'a.opvet.json': content });
  const file = path.join(folder, 'a.opvet.json');
  const read = readCasesFile(file);
  expect(read.mistakes).toEqual([]);
  expect(read.cases).toMatchObject([
    {
      name: 'é',
      attributes: { seed: '9007199254740993' },
      inputs: [['-9007199254740993', 1e30], '3x5', null],
      folder,
      index: 0,
      location: { path: file, line: 2, column: 11, endColumn: 14 },
    },
    { name: 'case 2', outputs: 2, tolerance: { absolute: 1 }, index: 1, location: { line: 3 } },
  ]);
  if (typeof content === 'string') expect(readCasesFile(file, content)).toEqual(read);
});

// prettier-ignore
test.each([
  ['1: It must hold one object', '[]'],
  ['1: The file needs "cases".', '{}'],
  ['2: There is no key "case". Did you mean "cases"?', '{\n"case": [] }'],
  ['1: "cases" must be a list.', '{ "cases": {} }'],
  ['2: This file has version 2, and this Opvet reads only version 1. Update Opvet.', '{ "new": 1,\n"version": 2 }'],
  ['1: "version" must be the number 1.', '{ "version": "1", "cases": [] }'],
  ['2: A case must be an object', fileOf('null')],
  ['2: This case needs "operator".', fileOf('{ "inputs": [] }')],
  ['2: There is no key "op". Did you mean "operator"?', fileOf('{ "op": "A", "inputs": [] }')],
  ['2: "inputs" must be a list', fileOf('{ "operator": "A", "inputs": "3x5" }')],
  ['3: There is no key "expected". Did you mean "expect"?', fileOf(caseWith('"expected": []'))],
  ['3: There is no key "__proto__". The keys are name, operator', fileOf(caseWith('"__proto__": {}'))],
  ['3: There is no key "rtol". Did you mean "relative"?', fileOf(caseWith('"tolerance": { "rtol": 1 }'))],
  ['3: "absolute" must be a number, 0 or more.', fileOf(caseWith('"tolerance": { "absolute": -1 }'))],
  ['3: "tolerance" must be an object', fileOf(caseWith('"tolerance": 0.1'))],
  ['3: "name" must be text', fileOf(caseWith('"name": " "'))],
  ['3: "attributes" must be an object', fileOf(caseWith('"attributes": []'))],
  ['3: "outputs" is how many outputs to ask for, from 1 to 1000. Expected values go in "expect".', fileOf(caseWith('"outputs": [[1]]'))],
  ['3: A tensor has no key "data"', fileOf(caseWith('"expect": [{ "data": 1 }]'))],
])('the reader and the schema both refuse: %s', (mistake, text) => {
  expect(mistakesIn(text)).toEqual([expect.stringContaining(mistake)]);
  expect(fitsSchema(JSON.parse(text))).toBe(false);
});

// prettier-ignore
test.each([
  ['4: The values are ragged', fileOf(caseWith('"expect": [1,\n[[1], [2, 3]]]'))],
  ['3: The value 300 at [0] is out of the range of uint8', fileOf(caseWith('"expect": ["uint8:[300]"]'))],
  ['3: float[99999, 99999] is too large', fileOf(caseWith('"expect": ["float:99999x99999"]'))],
  ['5: The case on line 3 is also named "a". Rename one of them.', fileOf(caseWith('"name": "a"'), caseWith('"name": "a"'))],
  ['3: "inputs" is given twice', fileOf(caseWith('"inputs": []'))],
  ['3: A comma is missing', fileOf(caseWith('"expect": [1 2]'))],
  ['3: JSON has no NaN. In a tensor, write "NaN" with its quotes.', fileOf(caseWith('"expect": [[NaN]]'))],
  ['3: JSON has no -Infinity.', fileOf(caseWith('"expect": [[1, -Infinity]]'))],
  ['It cannot be read: it is nested too deeply.', '['.repeat(100_000)],
  ['It cannot be read: it is larger than 16 MB.', ' '.repeat(17 * 2 ** 20)],
])('the reader refuses: %s', (mistake, text) => {
  expect(mistakesIn(text)).toEqual([expect.stringContaining(mistake)]);
});

test('a mistake costs only its own case, and a flood of them is cut', () => {
  const text = fileOf(...Array(5000).fill('1'), caseWith('"name": "good"'));
  const { cases, mistakes } = readCasesFile('a.opvet.json', text);
  expect(cases).toMatchObject([{ name: 'good', index: 5000, location: { line: 5003 } }]);
  expect(mistakes.slice(100)).toMatchObject([{ message: 'Mistakes that are not listed: 4,900.' }]);
});

describe('the schema', () => {
  test('has the keys and types that the reader has', () => {
    expect(fitsSchema(JSON.parse(clean))).toBe(true);
    expect(Object.keys(schema.definitions.case.properties)).toEqual(caseKeys);
    expect(schema.definitions.tensor.properties.type.enum).toEqual(
      expect.arrayContaining(elementTypes.map(({ name }) => name)),
    );
  });

  test("and the reader take the manual's example", () => {
    const page = readFileSync(path.join(root, 'docs/cases.md'), 'utf8');
    const [, example] = /```json\n(.*?)```/s.exec(page);
    expect(mistakesIn(example)).toEqual([]);
    expect(fitsSchema(JSON.parse(example))).toBe(true);
  });
});

test("a project's cases files are found once each, without its settings or others' packages", async () => {
  const wanted = ['a.opvet.json', 'build/deep/b.opvet.json'];
  const others = ['opvet.json', '._a.opvet.json', 'old/c.opvet.json', 'a.opvet.json.bak'];
  const packages = ['node_modules/x/d.opvet.json', 'env/site-packages/e.opvet.json'];
  const folder = scratchFolder({
    ...Object.fromEntries([...wanted, ...others, ...packages].map((name) => [name, '{}'])),
    '.gitignore': 'build',
  });
  symlinkSync('a.opvet.json', path.join(folder, 'link.opvet.json'));
  expect(await findCasesFiles(folder, ['old'])).toEqual(wanted.map((at) => path.join(folder, at)));
});
