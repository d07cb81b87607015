// What the editor keeps of a run, and what the result's page is given.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createCaseResults } from '../../src/editor/cases/case-results';
import { expectedFile, whyNotAccepted } from '../../src/editor/cases/expected-outputs';
import { binsOf, glyphs, heatOf, shadeOf } from '../../src/editor/cases/heat-bins';
import { resultView } from '../../src/editor/cases/result-view';
import * as layout from '../../src/editor/cases/tensor-grid';
import { createAxis } from '../../src/editor/cases/webview/scroll-axis';
import { runRows } from '../../src/editor/checks/run-rows';
import { compareTensors } from '../../src/tensors/compare';
import { tensorOf } from '../../src/tensors/spec';

const tensor = (spec) => tensorOf(spec, { folder: '.', seed: 1 });
const runOf = (more) => ({
  ...{ library: '/lib.so', operator: 'demo::Scale', status: 'failed' },
  ...{ inputs: [], outputs: [], findings: [], ...more },
});
const file = '/w/ops.opvet.json';
const caseAt = (line, more) => ({
  name: 'a',
  inputs: [1],
  location: { path: file, line },
  ...more,
});

describe('a kept result', () => {
  const ref = { file, name: 'a' };
  const inKernel = { key: 'memory', location: { path: '/w/ops.c', line: 9 } };
  function kept() {
    const results = createCaseResults();
    const findings = [inKernel, { key: 'wrong', location: caseAt(3).location }];
    results.record({ given: caseAt(3), stamp: 'first', result: runOf({ findings }) });
    return results;
  }

  test('moves with its case, and goes when the case changes', () => {
    const results = kept();
    const { result } = results.of(ref);
    results.followFile(file, { cases: [caseAt(3)] });
    expect(results.of(ref).result).toBe(result);
    results.followFile(file, { cases: [caseAt(7)] });
    expect(results.findings().map(({ location }) => location.line)).toEqual([9, 7]);
    results.followFile('/w/other.opvet.json', undefined);
    expect(results.of(ref)).toBeDefined();
    results.followFile(file, { cases: [caseAt(7, { inputs: [2] })] });
    expect(results.findings()).toEqual([]);
  });

  test('goes with its build', () => {
    const results = kept();
    results.followBuilds(() => 'first');
    expect(results.of(ref)).toBeDefined();
    results.followBuilds(() => 'second');
    expect(results.of(ref)).toBeUndefined();
  });

  test('gives up its tensors to a later one, but not its findings, which are listed once', () => {
    const results = createCaseResults(500);
    const result = runOf({ inputs: [tensor('10x10')], findings: [inKernel] });
    for (const name of ['a', 'b']) results.record({ given: caseAt(1, { name }), result });
    expect(results.of(ref)).toMatchObject({ isTrimmed: true, result: { inputs: [] } });
    expect(results.of({ file, name: 'b' }).result.inputs).toHaveLength(1);
    expect(results.findings()).toEqual([inKernel]);
  });
});

describe("the page's content", () => {
  function output(actual, wanted, unwritten) {
    const [made, expected] = [tensor(actual), tensor(wanted)];
    const mask = unwritten && Uint8Array.from(unwritten);
    return { tensor: made, expected, difference: compareTensors(made, expected), unwritten: mask };
  }
  const viewOf = (run) => resultView('id', runOf(run), [], 'lib.so');
  const lines = (run) =>
    viewOf(run).tensors.map((each) => `${each.title}: ${each.note ?? each.summary}`);

  test('counts an unwritten element once, and starts at it', () => {
    const outputs = [output([1, 0, 0], [1, 2, 3], [0, 0, 1])];
    expect(lines({ outputs })).toEqual(['Output 0: float[3] · 1 unwritten · 1 wrong']);
    expect(viewOf({ outputs })).toMatchObject({
      tensors: [{ start: 2 }],
      cannotAccept: expect.stringContaining('unwritten'),
    });
  });

  test('shows apart an expected tensor of another shape, and says what is not drawn', () => {
    const outputs = [output([1, 2], [[1, 2]]), output([1], [1]), { tensor: tensor([1]) }, {}];
    expect(lines({ outputs, inputs: [undefined, tensor('0x3')] })).toEqual([
      'Output 0: float[2] · not the expected shape',
      'Expected output 0: float[1, 2]',
      'Output 1: float[1] · as expected',
      'Output 2: float[1] · not compared',
      'Output 3: It was not made, or is no tensor.',
      'Input 0: It is left out.',
      'Input 1: It has no elements.',
    ]);
  });

  test('holds no Buffer, which VS Code would send as JSON', () => {
    const data = Buffer.from([9, 1, 2, 9]).subarray(1, 3);
    const [{ tensor: sent }] = viewOf({ inputs: [{ type: 'uint8', shape: [2], data }] }).tensors;
    expect(sent.data).toStrictEqual(Uint8Array.of(1, 2));
    expect(sent.data.buffer.byteLength).toBe(2);
  });
});

test('a crash leaves nothing to accept, and a large output gets a free file in its own folder', () => {
  expect(whyNotAccepted(runOf({ status: 'crashed' }))).toBe('The run gave no output.');
  const given = caseAt(1, { name: '../Big: one' });
  expect(expectedFile(given, 0, () => true)).toBe('ops-expected/big-one-output-0.npy');
  expect(expectedFile(given, 1, (each) => each.includes('1-2'))).toMatch(/output-1-2\.npy$/);
});

describe('a tensor as a grid', () => {
  test('each element of any rank has one cell, and its position leads back to it', () => {
    const shapes = fc.array(fc.integer({ min: 1, max: 23 }), { maxLength: 5 });
    const property = fc.property(shapes, fc.nat(), (shape, number) => {
      const grid = layout.gridOf(shape);
      const index = number % grid.count;
      const [row, column] = [Math.floor(index / grid.columns), index % grid.columns];
      expect(layout.indexNear(grid, row, column)).toBe(index);
      expect(layout.indexNear(grid, Infinity, Infinity)).toBe(grid.count - 1);
      expect(layout.indexAt(grid, layout.positionText(grid, index))).toBe(index);
    });
    fc.assert(property, { seed: 1 });
  });

  test('labels give the position, and one that is not in the tensor is refused', () => {
    const [cube, vector] = [layout.gridOf([2, 3, 4]), layout.gridOf([25])];
    expect([layout.rowLabel(cube, 4), layout.columnLabel(cube, 3)]).toEqual(['1, 1', '3']);
    expect([layout.rowLabel(vector, 2), layout.columnLabel(vector, 3)]).toEqual(['20', '+3']);
    for (const typed of ['', '1 1', '2 0 0', '0 0 -1', 'a b c'])
      expect(layout.indexAt(cube, typed)).toBeUndefined();
  });

  test('the marks are visited in a ring', () => {
    const marks = { wrong: Uint8Array.of(0, 1, 0, 0), unwritten: Uint8Array.of(0, 0, 0, 1) };
    const next = (from, step) => layout.nextMarked(marks, 4, from, step);
    expect([next(1, 1), next(3, 1), next(0, -1)]).toEqual([3, 1, 3]);
  });

  test('scrolling reaches the last of ten million rows, and shows a few', () => {
    const axis = createAxis(1e7);
    axis.scrollTo(axis.measure(220, 22));
    expect(axis.shown()).toHaveLength(10);
    expect(axis.shown().at(-1)).toBe(1e7 - 1);
    axis.reveal(50);
    expect(axis.shown()[5]).toBe(50);
  });

  test('a heat map of a million elements loses no mark and no outlier', () => {
    const grid = layout.gridOf([1000, 1000]);
    const bins = { fine: binsOf(grid, 100, 100), coarse: binsOf(grid, 10, 10) };
    const values = new Float32Array(1e6).fill(1);
    Object.assign(values, { 0: NaN, 5: -50, 500: 1e30 });
    const marks = { 500: 'unwritten', 999_999: 'wrong' };
    const heat = heatOf(
      grid,
      bins,
      (at) => values[at],
      (at) => marks[at],
    );
    const drawn = [...heat.marks].flatMap((mark, bin) => (mark ? `${bin} ${glyphs[mark]}` : []));
    expect(drawn).toEqual(['0 not-finite', '5 unwritten', '99 wrong']);
    expect(heat.range).toEqual({ least: -50, most: 1 });
    expect(shadeOf(heat.values[0], heat.range)).toBe(-1);
  });
});

test('each run of a check has a row, which says where its inputs are from or why it was skipped', () => {
  const runs = [
    runOf({ case: 'doubles', reason: 'It is wrong.' }),
    runOf({ status: 'passed', inputsFrom: 'guess' }),
    runOf({ status: 'skipped', reason: 'It is for CUDA.' }),
  ];
  const library = { operators: [{ domain: 'demo', name: 'Scale', id: 'scale' }] };
  const [group] = runRows({
    path: '/lib.so',
    inspection: { library },
    checks: { checked: { runs } },
  });
  expect(group.description).toBe('1 failed, 1 skipped, 1 passed');
  expect(group.children.map(({ description }) => description)).toEqual([
    'failed · "doubles"',
    'passed · guessed inputs',
    'skipped · It is for CUDA.',
  ]);
  expect(group.children[0].operator).toEqual({ library: '/lib.so', id: 'scale' });
});
