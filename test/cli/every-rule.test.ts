// One fault for each rule of `opvet rules`, through the built command. A new rule fails here until it has one.
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { incidents } from '../../scripts/incidents.mjs';
import { project } from '../command/project';
import { forOtherMachine, linking } from '../inspect/link-helpers';
import { attribute, model, node } from '../model/support/encode';
import { libraryOf } from '../model/support/operators';
import { opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

const saved = (name, content) => path.join(scratchFolder({ [name]: content }), name);
const inspect = async (library, ...flags) => opvetJson(['inspect', await library, ...flags]);
const lint = (file) => opvetJson(['lint', file]);

async function reproduce(incident) {
  const args = await incidents[incident](scratchFolder(), ['-DFAULTY']);
  return args[0] === 'trace' ? trace(args.slice(2)) : opvetJson(args);
}

async function modelWith(operator) {
  const file = saved('net.onnx', model([node(operator, ['x'], ['y'])]));
  return opvetJson(['model', file, await libraryOf([['test::Pair', ['float', 'float']]])]);
}

const kernels = await project({
  'mistyped.onnx': model([
    node('test::Scale', ['x'], ['y'], { attributes: [attribute.int('scale', 3)] }),
  ]),
});

const envAfterSession = `#include <onnxruntime_cxx_api.h>
  struct Model { Ort::Session session{nullptr}; Ort::Env env; };`;

const nameOfTemporary = `#include <onnxruntime_cxx_api.h>
  const char* first(Ort::Session& s, OrtAllocator* a) { return s.GetInputNameAllocated(0, a).get(); }`;

const faults = {
  'double-env': () => lint(path.join(examplesFolder, 'host/host.c')),
  'env-lifetime': () => lint(saved('model.cc', envAfterSession)),
  'dangling-pointer': () => lint(saved('names.cc', nameOfTemporary)),

  'unsafe-unload': () => reproduce('mxnet-unload'),
  'unused-runtime': () => reproduce('unused-runtime'),

  'thread-context': () => reproduce('provider-context'),
  async 'growing-leak'() {
    const leaks = 'static void *volatile lost; lost = calloc(8192, 1); add("op", unary);';
    return opvetJson(['check', await mxnetPlugin(leaks)]);
  },

  'plugin-crash': () => inspect(ortPlugin('abort();')),
  'bad-file': () => inspect(saved('libops.so', 'no library')),
  'entry-point': () => inspect(ortPlugin(undefined, { flags: ['-fvisibility=hidden'] })),
  async 'missing-dependency'() {
    const helper = await compileLibrary('int helper;', { name: 'libhelper.so' });
    return inspect(ortPlugin(undefined, { flags: linking(helper) }));
  },
  'undefined-symbol': () => inspect(ortPlugin('void absent(void); absent();')),
  'abi-mismatch': async () => inspect(forOtherMachine(await ortPlugin())),
  'api-version': () =>
    inspect(ortPlugin('api = base->GetApi(99); ADD(new_op("New"));'), '--runtime', npmRuntime),
  'invalid-registration': () => inspect(ortPlugin('return api->CreateStatus(ORT_FAIL, "no");')),
  'op-lifetime': () => inspect(ortPlugin('Named local; ADD(fill(&local, "Local"));')),
  'stale-reload': () =>
    inspect(ortPlugin(undefined, { flags: ['-Wl,-z,nodelete'] }), '--rule', 'stale-reload=info'),

  'unregistered-operator': () => modelWith('test::Absent'),
  'signature-mismatch': () => modelWith('test::Pair'),
  'attribute-mismatch': () => opvetJson(['model', kernels.at('mistyped.onnx'), kernels.library]),

  'breaking-change': async () =>
    opvetJson(['diff', await ortPlugin(), await ortPlugin('ADD(new_op("Other"));')]),

  'kernel-memory': () => kernels.json('--op Overrun --input [1,2,3]'),
  'kernel-output': () => kernels.json('--op Unwritten --input [1,2,3]'),
  'kernel-state': () => kernels.json('--op Remembers --input [1,2,3]'),
  'wrong-result': () => kernels.json('--op Many --input [1,2,3] --expect [1,2,4]'),
};

test.each(opvetJson(['rules']).rules.map(({ id }) => id))('%s fires', async (id) => {
  expect(Object.keys(faults), 'Every rule needs a fault in this file.').toContain(id);
  expect((await faults[id]()).findings.map(({ rule }) => rule)).toContain(id);
});
