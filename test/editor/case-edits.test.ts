// Changes to a cases file, and what it completes.
import fc from 'fast-check';
import { applyEdits, parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { addCase, setExpected } from '../../src/editor/cases/case-edits';
import { debugLaunch, decodeLaunch, encodeLaunch } from '../../src/editor/cases/debug-launch';
import { suggestionsAt } from '../../src/editor/cases/suggestions';

const scale = { name: 'Scale runs', operator: 'demo::Scale', inputs: [[1, 2, 3]] };
const added = (text, given = scale) => applyEdits(text, addCase(text, given).edits);
const accepted = (text, outputs, index = 0) => applyEdits(text, setExpected(text, index, outputs));

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

/** A file with a comment, a line break or nothing in each gap between its tokens. */
const awkwardFiles = fc
  .record({
    gaps: fc.infiniteStream(fc.constantFrom('', ' ', '\n\t', '\r\n', '/* #, ] */', '// #, }\n')),
    comma: fc.constantFrom('', ' ,'),
    old: fc.constantFrom('', ' , "expect" : [ [ 1 , 2 ] ]'),
  })
  .map(({ gaps, comma, old }) => {
    const item = `{ "name" : "a" , "inputs" : [ ]${old}${comma} }`;
    let count = 0;
    return ` { "cases" : [ ${item}${comma} ] } `
      .replaceAll(' ', () => gaps.next().value)
      .replaceAll('#', () => `#${count++}`);
  });
const commentsOf = (text) => text.match(/#\d+/g);

describe('adding a case', () => {
  test('starts an empty file, with a row of values on one line', () => {
    expect(added('')).toBe(`{
  "version": 1,
  "cases": [
    {
      "name": "Scale runs",
      "operator": "demo::Scale",
      "inputs": [[1, 2, 3]]
    }
  ]
}
`);
    expect(added('// mine')).toBe(`// mine\n${added('')}`);
  });

  test('takes a free name, and leaves a comment beside the case that it is about', () => {
    const text = added('{\n\t"cases": [\n\t\t{ "name": "Scale runs" } // first\n\t]\n}');
    expect(text).toContain('"Scale runs" }, // first\n\t\t{\n\t\t\t"name": "Scale runs 2",');
  });

  test('keeps CRLF', () => {
    const text = added('{\r\n  "cases": []\r\n}\r\n');
    expect(read(text).cases).toEqual([scale]);
    expect(text).not.toMatch(/[^\r]\n/);
  });

  test.each(['{ "cases": [ ', '[]', '{ "cases": 3 }', 'text'])('refuses %j', (text) => {
    expect(() => addCase(text, scale)).toThrow('not JSON with a list of "cases"');
  });
});

test('an edit changes one value, and keeps every comment wherever it is', () => {
  const outputs = [[[1.5, 'NaN']], null, { type: 'string', values: ['"\n'] }];
  const property = fc.property(awkwardFiles, (text) => {
    const [first] = read(text).cases;
    expect(read(added(text)).cases).toEqual([first, scale]);
    expect(read(accepted(text, outputs)).cases).toEqual([{ ...first, expect: outputs }]);
    expect(commentsOf(added(text))).toEqual(commentsOf(text));
    expect(commentsOf(accepted(text, outputs))).toEqual(commentsOf(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a wide output gets a line for each row, and accepting it twice changes nothing', () => {
  const rows = Array.from({ length: 3 }, () => Array(10).fill(0.125));
  const text = accepted(added(added('')), [rows], 1);
  expect(text.match(/^ {10}\[0\.125(, 0\.125){9}\],?$/gm)).toHaveLength(3);
  expect(read(text).cases.map((each) => each.expect)).toEqual([undefined, [rows]]);
  expect(accepted(text, [rows], 1)).toBe(text);
});

describe('completion', () => {
  const attributes = [
    { name: 'scale', type: 'float', required: true },
    { name: 'axes', type: 'ints', required: false },
  ];
  const operators = [
    { domain: 'demo', name: 'Scale', attributes },
    { domain: 'demo', name: 'Scale', attributes },
    { domain: 'demo', name: 'Shift' },
  ];
  function at(item) {
    const text = `{ "cases": [{ "operator": "Shift" }, { ${item} }] }`;
    const plain = text.replace('|', '');
    const { items, offset, length } = suggestionsAt(plain, text.indexOf('|'), operators);
    const names = items.map(({ name, value }) => (value ? `${name}: ${value}` : name));
    return [plain.slice(offset, offset + length), ...names];
  }

  test.each([
    ['"operator": "de|"', ['"de"', 'demo::Scale', 'demo::Shift']],
    ['"operator": |', ['', 'demo::Scale', 'demo::Shift']],
    ['"operator": "Scale", "attributes": { | }', ['', 'scale: 1.0', 'axes: []']],
    ['"attributes": { "scale": 2, "|" }, "operator": "demo::Scale"', ['""', 'axes: []']],
    ['"operator": "Scale", "attributes": { "sc|ale": 2 }', ['"scale"', 'scale', 'axes']],
    ['"operator": "Scale", "attributes": { "scale": | }', ['']],
    ['"operator": "Shift", "attributes": { | }', ['']],
    ['"name": "|"', ['""']],
  ])('%s', (item, wanted) => expect(at(item)).toEqual(wanted));
});

test('a Debug terminal is given each name as one argument, and nothing to expand', () => {
  const name = '-x "; rm $(a) ${command:b}';
  const settings = { runtime: '/r t.so', searchPaths: ['/a'], environment: { A: '${b}' } };
  const launch = debugLaunch('/cli.js', '/lib.so', { file: '/w/a.opvet.json', name }, settings);
  expect(launch.args).toEqual(
    expect.arrayContaining([`--case=${name}`, '--runtime=/r t.so', '--search-path=/a', '--debug']),
  );
  expect(encodeLaunch(launch)).toMatch(/^[\w+/=]+$/);
  expect(decodeLaunch(encodeLaunch(launch))).toEqual(launch);
});
