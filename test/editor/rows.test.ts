import { expect, test } from 'vitest';
import { libraryRow } from '../../src/editor/libraries/library-row';
import { libraryNodes, updateInPlace } from '../../src/editor/libraries/nodes';
import { markdownOf } from '../../src/editor/libraries/tooltip';
import * as mxnet from '../../src/runtimes/mxnet/operator';
import * as ort from '../../src/runtimes/onnxruntime/operator';

const float = { type: 'float', arity: 'required' };
const described = (operator, describe) => ({ ...operator, ...describe(operator) });
const scale = described(
  {
    name: 'Scale',
    domain: 'demo',
    inputs: [float, { type: 'int64', arity: 'variadic', minimum: 1, homogeneous: true }],
    outputs: [float],
    details: {
      provider: 'CUDAExecutionProvider',
      opset: { start: 2, end: 5 },
      infersShapes: false,
      apiVersion: 17,
    },
  },
  ort.describeOperator,
);

function rowOf(library, { findings = [], ...entry } = {}, ambiguous = false) {
  const path = '/w/build/liba.so';
  const empty = { domains: [], operators: [], partitioners: [], passes: [], sections: [] };
  const whole = { path, status: 'loaded', notes: [], messages: [], ...empty, ...library };
  const inspection = { library: whole, findings };
  return libraryRow({ path, followed: true, inspection, ...entry }, 'build/liba.so', ambiguous);
}

const linesOf = (row) => [
  [row.label, row.description].filter(Boolean).join(' | '),
  ...(row.children ?? []).flatMap(linesOf).map((line) => `  ${line}`),
];

test('an ONNX Runtime library has a row for each domain, and one on unloading', () => {
  const unload = { verdict: 'after-sessions', summary: 'Unload after sessions', reasons: ['Why.'] };
  const row = rowOf({ runtime: 'ONNX Runtime', domains: ['demo', ''], operators: [scale], unload });
  expect(linesOf(row)).toEqual([
    'liba.so | ONNX Runtime · 1 operator',
    '  demo | 1',
    '    Scale | (float, int64...) → float · CUDAExecutionProvider · opset 2–5',
    '  (default domain) | 0',
    '  Unload after sessions',
  ]);
  const [operator] = row.children[0].children;
  expect(operator.click.argument).toMatchObject({ name: 'Scale', domain: 'demo' });
  expect(markdownOf(operator.tooltip)).toContain('1 or more values\\, all of one type');
});

test('an MXNet library has operators, partitioners and passes', () => {
  const row = rowOf({
    operators: [
      described(
        {
          name: 'gemm',
          details: { forward: ['cpu'], backward: [], stateful: [], subgraph: false },
        },
        mxnet.describeOperator,
      ),
    ],
    partitioners: [{ name: 'cut', strategies: [{ name: 'greedy', operator: 'fused' }] }],
    passes: [{ name: 'fold' }],
  });
  expect(linesOf(row).slice(1)).toEqual([
    '  Operators | 1',
    '    gemm | forward cpu',
    '  Partitioners | 1',
    '    cut | 1 strategy',
    '      greedy | runs as fused',
    '  Passes | 1',
    '    fold',
  ]);
});

test('a failed library shows its finding and the end of its output', () => {
  const output = Array.from({ length: 100 }, (_, index) => `line ${index + 1}\n`).join('');
  const location = { path: '/w/build/liba.so' };
  const findings = [
    { rule: 'plugin-crash', severity: 'error', message: 'It crashed.', location, output },
  ];
  const row = rowOf({ status: 'crashed' }, { findings });
  expect(row).toMatchObject({ icon: 'error', description: 'crashed' });
  expect(linesOf(row).slice(1, 4)).toEqual([
    '  It crashed. | plugin-crash',
    '  Output | last 20 lines',
    '    line 81',
  ]);
  expect(row.children[1].collapsed).toBe(false);
});

test.each([
  [{ followed: false }, 'offered', 'not loaded'],
  [{ loading: true }, 'loading', 'loading…'],
  [{ paused: 'crashed' }, 'followed', 'crashed last time'],
  [{ paused: 'missing', inspection: undefined }, 'followed', 'file is missing'],
  [{ error: 'No space left', inspection: undefined }, 'followed', 'could not be loaded'],
])('%j reads as %s, "%s"', (entry, state, description) => {
  expect(rowOf({ status: 'not-loaded' }, entry)).toMatchObject({ state, description });
});

test('libraries of one name show their folders', () => {
  expect(rowOf({ status: 'not-loaded' }, {}, true).description).toBe('build · not loaded');
});

test('a long domain starts closed', () => {
  const [domain] = rowOf({ domains: ['demo'], operators: Array(10_000).fill(scale) }).children;
  expect(domain).toMatchObject({ collapsed: true, children: { length: 10_000 } });
});

test('only the rows that changed are redrawn, unless libraries come or go', () => {
  const nodesOf = (...entries) => libraryNodes(entries, (file) => file);
  const [first, second] = ['/a.so', '/b.so'].map((file) => ({ path: file, followed: true }));
  const shown = nodesOf(first, second);
  expect(updateInPlace(shown, nodesOf(first, second))).toEqual([]);

  const [changed, ...others] = updateInPlace(shown, nodesOf(first, { ...second, loading: true }));
  expect(changed).toBe(shown[1]);
  expect([changed.row.description, others]).toEqual(['loading…', []]);
  expect(updateInPlace(shown, nodesOf(first))).toBeUndefined();
});

test("a crash's line and callers are rows that open them", () => {
  const [location, caller] = [7, 20].map((line) => ({ path: '/w/ops.cc', line }));
  const related = [{ message: '…called from RegisterCustomOps', location: caller }];
  const crash = {
    rule: 'plugin-crash',
    severity: 'error',
    message: 'It crashed.',
    location,
    related,
  };
  const [row] = rowOf({ status: 'crashed' }, { findings: [crash] }).children;
  expect(linesOf(row)).toEqual([
    'It crashed. | plugin-crash',
    '  ops.cc:7',
    '  ops.cc:20 | …called from RegisterCustomOps',
  ]);
  expect(row.children.map(({ click }) => click.argument)).toEqual([location, caller]);
});
