import path from 'node:path';
import { expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { discoverLibraries } from '../../src/engine/files/discovery';
import { compileLibrary } from '../support/compile';
import { inspect, names, operatorsOf } from '../support/inspect';
import { mxnetPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

test('lists the example', async () => {
  const { library, findings } = await inspect((await buildExamples(scratchFolder())).mxnetOps);
  const any = { type: 'any', arity: 'required' };
  expect(findings).toEqual([]);
  expect(library).toMatchObject({
    kind: 'mxnet',
    status: 'loaded',
    runtime: 'MXNet ABI 11',
    unload: { verdict: 'never' },
    partitioners: [
      { name: 'demo_fusion', strategies: [{ name: 'elementwise', operator: 'demo_fused' }] },
    ],
    passes: [{ name: 'demo_fold_constants' }],
  });
  expect(operatorsOf(library)).toEqual([
    {
      id: 'demo_gemm',
      name: 'demo_gemm',
      forward: ['cpu', 'gpu'],
      backward: ['cpu'],
      stateful: [],
      subgraph: false,
      inputs: [any, any],
      outputs: [any],
    },
    {
      id: 'demo_running_mean',
      name: 'demo_running_mean',
      forward: [],
      backward: [],
      stateful: ['cpu'],
      subgraph: false,
      inputs: [any],
      outputs: [any],
    },
    {
      id: 'demo_fused',
      name: 'demo_fused',
      forward: [],
      backward: [],
      stateful: ['cpu'],
      subgraph: true,
    },
  ]);
});

test.each([
  [7, 10700],
  [10, 10800],
  [11, 10901],
])('ABI %i is offered host version %i', async (abi, version) => {
  const body = `if (host != ${version}) { registry.messages.push_back("wrong host"); return false; } add("op", unary);`;
  const { library } = await inspect(mxnetPlugin(body, { abi }));
  expect(library).toMatchObject({ status: 'loaded', operators: [{ name: 'op' }], messages: [] });
});

test.each([8, 12])('ABI %i is refused before anything else is called', async (abi) => {
  const { library, findings } = await inspect(mxnetPlugin('abort();', { abi }));
  expect(library.status).toBe('failed');
  expect(findings).toMatchObject([
    { rule: 'abi-mismatch', message: expect.stringContaining(`ABI ${abi},`) },
  ]);
});

test("a refusal gives the library's own messages, once", async () => {
  const { library, findings } = await inspect(
    mxnetPlugin('registry.messages.push_back("no GPU"); return false;'),
  );
  expect(library).toMatchObject({ status: 'failed', messages: ['no GPU'] });
  expect(findings).toMatchObject([
    { rule: 'invalid-registration', message: expect.stringContaining('"no GPU"') },
  ]);
});

test('a parser that needs attributes costs only its own counts', async () => {
  const above = `
    static bool declines(const Attributes &, int *, int *) { return false; }
    static bool throws(const Attributes &given, int *, int *) { return given.at("axis").empty(); }
    static bool crashes(const Attributes &, int *, int *) { return *(volatile int *)0; }`;
  const body =
    'add("a", declines); add("b", throws); add("c", unary); add("d", crashes); add("e", unary);';
  const { library, findings } = await inspect(mxnetPlugin(body, { above }));
  expect([library.status, library.output, findings]).toEqual(['loaded', undefined, []]);
  expect(names(library.operators.filter(({ inputs }) => inputs))).toEqual(['c', 'e']);
  expect(library.operators).toHaveLength(5);
});

test('functions are bound lazily, as MXNet binds them', async () => {
  const above = 'extern "C" void from_the_host(); void later() { from_the_host(); }';
  const { library } = await inspect(
    mxnetPlugin('add("op", unary);', { above, flags: ['-Wl,-z,lazy'] }),
  );
  expect(library.status).toBe('loaded');
});

test('a missing export is named', async () => {
  const { findings } = await inspect(
    compileLibrary('int _opVersion(void) { return 7; } int initialize(int v) { return 1; }'),
  );
  expect(findings).toMatchObject([
    { rule: 'entry-point', message: expect.stringContaining('_opRegSize') },
  ]);
});

test('a library with only initialize loads by name, and is not discovered', async () => {
  const plugin = await compileLibrary('int initialize(int version) { return version >= 10400; }');
  expect((await inspect(plugin)).library).toMatchObject({
    kind: 'mxnet',
    status: 'loaded',
    operators: [],
  });
  expect(await discoverLibraries(path.dirname(plugin))).toEqual([]);
});

test('a missing function that is called is a link error, not an exit', async () => {
  const plugin = mxnetPlugin('absent();', {
    above: 'extern "C" void absent();',
    flags: ['-Wl,-z,lazy'],
  });
  expect((await inspect(plugin)).findings).toMatchObject([
    { rule: 'undefined-symbol', message: expect.stringContaining('absent') },
  ]);
});
