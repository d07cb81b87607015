// What changes in the plugins of MXNet, Triton and PyTorch.
import { expect, test } from 'vitest';
import { compareLibraries } from '../../src/engine/diff/compare-libraries';
import { operatorAlterations } from '../../src/engine/diff/operator-changes';
import { described } from '../../src/engine/load/listing';
import { torchComparer } from '../../src/runtimes/torch/compare/comparer';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { changesBetween, lineOf } from './support';

const above = `
  static const PerDevice both{{"cpu", "gpu"}, {kernel, kernel}};
  static bool binary(const Attributes &, int *inputs, int *outputs) { *inputs = 2; return *outputs = 1; }
  static void on(const char *name, PerDevice forward, PerDevice backward, PerDevice stateful = none) {
    registry.operators.push_back({name, unary, forward, backward, stateful, kernel, kernel, false});
  }`;

test('MXNet: devices, counts, passes, partitioners and the ABI', async () => {
  const old = mxnetPlugin(
    `on("narrows", both, cpu); on("widens", cpu, none); on("keeps", cpu, cpu); add("counts", unary);
    registry.passes = {{"gone", kernel}};
    registry.partitioners = {{"kept", {{"a", "op", kernel}, {"b", "op", kernel}}}, {"lost", {{"a", "op", kernel}}}};`,
    { above, abi: 10 },
  );
  const latest = mxnetPlugin(
    `on("narrows", cpu, none); on("widens", both, none); on("keeps", none, none, cpu); add("counts", binary);
    registry.passes = {{"fresh", kernel}};
    registry.partitioners = {{"kept", {{"a", "op", kernel}}}};`,
    { above },
  );
  expect(await changesBetween(old, latest)).toEqual([
    '! changed: libplugin.so is built for MXNet 1.9 and 2.0 (ABI 11), and no longer loads in 1.8 (ABI 10).',
    '! changed: narrows no longer runs forward on the gpu.',
    '! changed: narrows no longer runs backward on the cpu.',
    'changed: widens now runs forward on the gpu.',
    '! changed: counts has another number of inputs: 2, and it had 1.',
    '! removed: lost (a partitioner) was removed.',
    '! removed: kept::b (a strategy) was removed.',
    '! removed: gone (a pass) was removed.',
    'added: fresh (a pass) was added.',
  ]);
});

const backend = (hook) =>
  compileLibrary(
    ['ModelInstanceExecute', hook]
      .map((name) => `void *TRITONBACKEND_${name}(void) { return 0; }`)
      .join(''),
  );

test('Triton: hooks', async () => {
  expect(await changesBetween(backend('ModelInitialize'), backend('ModelFinalize'))).toEqual([
    '! removed: TRITONBACKEND_ModelInitialize (a hook) was removed.',
    'added: TRITONBACKEND_ModelFinalize (a hook) was added.',
  ]);
});

test('a plugin for another runtime is one break', async () => {
  expect(await changesBetween(ortPlugin(), backend('ModelFinalize'))).toEqual([
    '! changed: libplugin.so is a plugin for Triton backend, and was one for ONNX Runtime.',
  ]);
});

const schema = (text) => ({ schema: `my::f${text}` });

test.each([
  [{ kernels: ['CPU', 'CUDA'] }, {}, true, 'lost its CUDA kernel'],
  [{}, { kernels: ['CPU', 'Meta'] }, false, 'has a new Meta kernel.'],
  [
    {},
    { kernels: ['CompositeExplicitAutograd'] },
    false,
    'Its CompositeExplicitAutograd kernel serves.',
  ],
  [{ kernels: ['AutogradCPU'] }, { kernels: ['Autograd'] }, false, 'Its Autograd kernel serves.'],
  [
    { kernels: ['Autograd'] },
    { kernels: ['CompositeExplicitAutograd'] },
    true,
    'lost its Autograd kernel',
  ],
  [
    { kernels: ['CompositeImplicitAutograd'] },
    {},
    true,
    'lost its CompositeImplicitAutograd kernel',
  ],
  [{ overload: 'out' }, {}, true, 'was removed, or renamed to my::f.'],
  [{}, { definedElsewhere: true }, true, 'is no longer defined by this library.'],
  [{}, schema('(Tensor x, int n) -> Tensor'), true, 'the new argument n has no default'],
  [{}, schema('(Tensor x, int n=1) -> Tensor'), false, 'serves the old callers'],
  [{}, schema('(Tensor y) -> Tensor'), true, 'y stands where the argument x did'],
  [{}, schema('(Tensor(a!) x) -> Tensor'), true, 'whether x is changed'],
  [{}, schema('(Tensor x) -> Tensor?'), true, 'result 1 is Tensor?, and was Tensor'],
])('PyTorch: from %j to %j', (old, latest, breaking, words) => {
  const listed = (own) => {
    const details = { overload: '', ...schema('(Tensor x) -> Tensor'), kernels: ['CPU'], ...own };
    return [described({ domain: 'my', name: 'f', details }, 'torch')];
  };
  const [[, first]] = operatorAlterations(listed(old), listed(latest), torchComparer);
  expect(first).toMatchObject({ breaking, predicate: expect.stringContaining(words) });
});

test('PyTorch: fallbacks', async () => {
  const { library } = await inspect(ortPlugin(''));
  const built = (name) => ({
    library: { ...library, kind: 'torch', sections: [{ title: 'Fallbacks', items: [{ name }] }] },
    findings: [],
  });
  const { changes } = await compareLibraries({ before: built('XLA'), after: built('MPS') });
  expect(changes.map(lineOf)).toEqual([
    '! removed: XLA (a fallback) was removed.',
    'added: MPS (a fallback) was added.',
  ]);
});
