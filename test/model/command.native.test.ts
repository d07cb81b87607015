// `opvet model`: its report, its wording and its exit status.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { libraries } from './cases';
import { branching, localFunction, model, node } from './support/encode';
import { libraryOf } from './support/operators';

const folder = scratchFolder();
for (const name of ['main', 'ranged', 'twin'])
  await libraryOf(libraries[name], { name: `lib${name}.so`, folder });

function run(bytes, args = ['libmain.so'], runner = opvetJson) {
  writeFileSync(path.join(folder, 'net.onnx'), bytes);
  return runner(['model', 'net.onnx', ...args], { cwd: folder });
}

const inputs = { x: 'float', d: 'double', flag: 'bool' };
const one = (operator, given, opsets) =>
  model([node(operator, given, ['y'], { name: 'n' })], { inputs, opsets });

test('lists what is needed and who supplies it, with every miss grouped by operator', () => {
  const opsets = { '': 17, test: 1, local: 1 };
  const nodes = [
    node('Relu', ['x'], ['a']),
    node('test::Twice', ['a'], ['b']),
    node('test::Pair', ['b'], ['c'], { name: 'first' }),
    node('test::Pair', ['b'], ['e']),
    node('local::Block', ['b'], ['f']),
    branching([node('test::shift', ['x'], ['r'], { name: 'inner' })], 'r'),
  ];
  const functions = localFunction('local::Block', [node('test::Unheard')], opsets);
  const { status, stdout } = run(model(nodes, { inputs, opsets, functions }), undefined, opvet);
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "libmain.so  ONNX Runtime · 22 operators

    net.onnx  9 nodes · 2 missing, 1 mismatched, 1 supplied
    ├─ test::Pair     mismatched · from libmain.so · 2 nodes
    │  └─ Inputs  has 1 input, needs 2 inputs
    ├─ test::Twice    from libmain.so · 1 node
    ├─ test::Unheard  missing · 1 node
    │  └─ Nothing similar
    └─ test::shift    missing · 2 nodes
       └─ Letter case  test::Shift in libmain.so

    net.onnx: error: test::Unheard is not found for the node that makes "y" in the function local::Block. Nothing like it is in the runtime or in libmain.so. Add the library that registers it. [unregistered-operator]

    net.onnx: error: test::shift is not found for node "inner" in then_branch of If "choice" and 1 more. The model says "shift" and libmain.so has "Shift", which differs in letter case. Make the two agree. [unregistered-operator]
      libmain.so: Registers test::Shift.

    net.onnx: error: test::Pair of libmain.so does not fit node "first" and 1 more, with 1 input where it wants 2 inputs. Correct the node, or the operator's count and its optional arguments. [signature-mismatch]
      libmain.so: Registers test::Pair.

    3 errors in 1 model.
    "
  `);
});

test.each([
  [
    'a domain',
    one('Twice'),
    'error',
    /looks in the default domain, and libmain.so has it in the domain "test". Make/,
  ],
  ['a spelling', one('test::Twise'), 'error', /nearest spelling is "Twice" in libmain.so. Make/],
  [
    'an opset',
    one('Gelu'),
    'error',
    /has opset 17, and ONNX Runtime has it for opset 20 and later. Export/,
  ],
  ['a provider', one('test::Gpu'), 'warning', /only for CUDAExecutionProvider.*--provider/],
  [
    'a type',
    one('test::Typed', ['d', 'd']),
    'error',
    /\(double, double\) where it wants \(float, float\) or \(int64, int64\). Cast/,
  ],
  [
    'an empty input',
    one('test::Pair', ['x', '']),
    'error',
    /node "n", with an empty input 2 .* Correct/,
  ],
])('the message for %s names the cause and the fix', (_, bytes, severity, message) => {
  const location = { path: path.join(folder, 'net.onnx') };
  expect(run(bytes)).toMatchObject({
    exit: 1,
    findings: [{ severity, location, message: expect.stringMatching(message) }],
  });
});

test('a named provider settles the doubt', () => {
  const on = (provider) => run(one('test::Gpu'), ['libmain.so', '--provider', provider]);
  expect(on('cuda')).toMatchObject({ exit: 0, findings: [] });
  expect(on('CPU')).toMatchObject({ exit: 1, findings: [{ severity: 'error' }] });
});

test('a standard model passes with no library', () => {
  expect(run(one('Relu'), [])).toMatchObject({
    exit: 0,
    model: { nodes: 1, operators: [] },
    skipped: [],
  });
});

test('an opset newer than the table is skipped, and raises no alarm', () => {
  const skipped = [
    { reason: expect.stringMatching(/Opset 99 of ai.onnx is newer.*Not checked: Future/) },
  ];
  expect(run(one('Future', ['x'], { '': 99 }), [])).toMatchObject({
    exit: 0,
    findings: [],
    skipped,
  });
});

test('what is skipped is not presented as a pass', () => {
  const bytes = one('Future', ['x'], { '': 99 });
  expect(run(bytes, []).model.operators).toMatchObject([{ name: 'Future', status: 'unchecked' }]);
  const { stdout } = run(bytes, [], opvet);
  expect(stdout).toContain('1 node · 1 not checked');
  expect(stdout).toMatch(/^net.onnx: skipped: .*Not checked: Future\.$/m);
  expect(stdout).toMatch(/; 1 part skipped\.\n$/);
});

/** Only its symbol version is read, which is how a real runtime tells its release. */
function runtimeOf(release) {
  const map = path.join(scratchFolder({ map: `VERS_${release} { global: *; };` }), 'map');
  return compileLibrary('void OrtGetApiBase(void) {}', { flags: [`-Wl,--version-script,${map}`] });
}

test.each([
  ['com.microsoft::Future', '1.99.0', 'unchecked'],
  ['com.microsoft::Future', '1.24.2', 'missing'],
  ['Future', '1.99.0', 'missing'],
  ['test::Future', '1.99.0', 'missing'],
])('%s, which the table lacks, on %s is %s', async (operator, release, status) => {
  const bytes = one(operator, ['x'], { '': 17, 'com.microsoft': 1, test: 1 });
  const outcome =
    status === 'missing'
      ? { exit: 1, findings: [{ rule: 'unregistered-operator' }], skipped: [] }
      : {
          exit: 0,
          findings: [],
          skipped: [{ reason: expect.stringContaining('1.99.0 is newer') }],
        };
  expect(run(bytes, ['--runtime', await runtimeOf(release)])).toMatchObject({
    model: { operators: [{ status }] },
    ...outcome,
  });
});

test('a type that the model does not tell is noted, and raises no alarm', () => {
  const { exit, model: checked } = run(model([node('test::Twice')], { inputs: { x: null } }));
  expect([exit, checked.notes]).toEqual([0, [expect.stringContaining('were not compared')]]);
});

test('an opset past the range is a hint', () => {
  const findings = [{ severity: 'info', message: expect.stringContaining('up to opset 3') }];
  expect(run(one('test::Window', ['x'], { test: 4 }), ['libranged.so'])).toMatchObject({
    exit: 0,
    findings,
  });
});

test('of two libraries with one domain, one is enough and the clash is a hint', () => {
  expect(run(one('test::Twice'), ['libtwin.so', 'libmain.so'])).toMatchObject({
    exit: 0,
    model: { operators: [{ library: path.join(folder, 'libmain.so') }] },
    findings: [{ severity: 'info', message: expect.stringContaining('give it only one') }],
  });
});

test('a library that does not load has its own finding, and puts the misses in doubt', async () => {
  const broken = await ortPlugin('raise(SIGSEGV);', { name: 'libbroken.so' });
  expect(run(one('test::Only'), [broken]).findings).toMatchObject([
    { rule: 'plugin-crash' },
    {
      rule: 'unregistered-operator',
      severity: 'warning',
      message: expect.stringContaining('libbroken.so did not load'),
    },
  ]);
});

test.each([
  ['an input', { inputs: { x: 'double' } }, 'register an overload'],
  ['an output', { outputs: { y: 'int64' } }, 'Cast after it'],
  ['a sequence', { inputs: { x: 'sequence' } }, 'passes no such value'],
])('the advice on the type of %s is one that works', (_, types, words) => {
  expect(run(model([node('test::Twice')], types)).findings).toMatchObject([
    { rule: 'signature-mismatch', message: expect.stringContaining(words) },
  ]);
});

test('a rule can be switched off', () => {
  expect(run(one('test::Pair'), ['libmain.so', '--rule', 'signature-mismatch=off'])).toMatchObject({
    exit: 0,
    findings: [],
  });
});

test("a model's text cannot steer the terminal", () => {
  const { stdout } = run(one('test::\x1b[2J\nOwned'), [], opvet);
  expect(stdout).toContain('test::\\x1b[2J\\x0aOwned');
  expect(stdout).not.toContain('\x1b');
});

test('a file that is no model, or a library that is not there, ends with status 2', () => {
  expect(run('hello', [], opvet)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^opvet: net.onnx is not an ONNX model/),
  });
  expect(run(one('Relu'), ['libgone.so'], opvet)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('libgone.so'),
  });
});
