// What Opvet says of a registration, held against what the newest runtime does with it.
import { beforeAll, expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { complaintsOf } from '../model/support/sessions';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { npmRuntime } from '../support/runtimes';
import { libraryWith, saved } from './described';
import { expectAgreement } from './generated';

const ints = { inputs: ['int64'], outputs: ['int64'] };
const many = { inputs: ['float...'] };
const characteristics = ['GetInputCharacteristic', 'GetOutputCharacteristic'];
const v2 = { has: ['CreateKernelV2', 'KernelComputeV2'], lacks: ['CreateKernel', 'KernelCompute'] };
const cuda = { provider: 'CUDAExecutionProvider' };

/** `[title, faulty overloads, words, sound overloads]`. Each spoils every model. */
// prettier-ignore
const spoilers = [
  ['complex64', [{ inputs: ['complex64'] }], /input of element type complex64/, [{ inputs: ['bfloat16'] }]],
  ['no such type', [{ outputs: ['99'] }], /output of element type 99/, [{ outputs: ['int4'] }]],
  ['a negative type', [{ inputs: ['-1'] }], /element type -1/, [{ inputs: ['any'] }]],
  ['variadic minimums', [many, { inputs: ['int64...'], minimum: 2 }], /at least 1 in one overload and 2/, [many, { inputs: ['int64...'] }]],
  ['homogeneity', [many, { inputs: ['int64...'], isAlike: false }], /homogeneous in one overload/, [{}, { ...ints, isAlike: false }]],
  ['a late start', [{ version: 17, start: 1001 }], /opset 1001/, [{ version: 17, start: 1000 }]],
  ['no characteristics before version 8', [{ version: 7, lacks: characteristics }], /version 7, no GetInputCharacteristic or GetOutputCharacteristic/, [{ version: 7 }]],
  ['data behind a short operator', [{ version: 7, words: { GetInputCharacteristic: 7 } }], /no GetInputCharacteristic\./, [{ version: 7, inputs: [], words: { GetInputCharacteristic: 7 } }]],
  ['an optional output before version 8', [{ version: 7, outputs: ['float?'] }], /optional output, which needs version 8/, [{ version: 7, inputs: ['float?'] }]],
  ['a variadic input before version 14', [{ version: 13, ...many }], /variadic input, which needs version 14/, [many]],
  ['one kernel twice', [{ version: 12 }, { version: 12 }], /two kernels of \w+ for \(float\)/, [{ version: 12 }, { version: 12, ...cuda }]],
  ['kernels that differ only in memory', [{}, { memory: [-2] }], /two kernels/, [{}, {}]],
  ['no ReleaseMayInplace', [{ version: 18, has: ['GetMayInplace'], lacks: ['ReleaseMayInplace'] }], /ReleaseMayInplace NULL/, [{ version: 18, lacks: ['ReleaseMayInplace'] }]],
  ['no ReleaseAliasMap', [{ version: 18, has: ['GetAliasMap'], lacks: ['ReleaseAliasMap'] }], /ReleaseAliasMap NULL/, [{ version: 18, has: ['GetAliasMap'] }]],
  ['a second untyped input in an overload', [{ inputs: ['any', 'float'], outputs: ['any'] }, { inputs: ['int64', 'any'], outputs: ['any'] }], /2 such inputs/, [{ outputs: ['any'] }, { inputs: ['any'], outputs: ['any'] }]],
];

/** The same for those that spoil a model which takes a float and wants an int64. */
const toInt = { outputs: ['int64'] };
// prettier-ignore
const inUse = [
  ['no CreateKernel', [{ ...toInt, lacks: ['CreateKernel'] }], /CreateKernel NULL.*makes a session that uses/, [{ ...toInt, ...v2, version: 16 }]],
  ['V2 functions before version 16', [{ ...toInt, ...v2, version: 15 }], /V2 functions count only from version 16/, [{ ...toInt, version: 15, has: v2.has }]],
  ['overloads that differ only in output', [{}, toInt], /\(float\) -> \(int64\) after an overload that takes the same inputs/, [ints, toInt]],
  ['an overload behind one that copies its type', [{ inputs: ['any'], outputs: ['any'] }, toInt], /after an overload/, [toInt, { inputs: ['any'], outputs: ['any'] }]],
  ['an overload behind one of any type', [{ inputs: ['any'] }, toInt], /after an overload/, [toInt, { inputs: ['any'] }]],
];

const messagesAbout = (findings, name) =>
  findings.map(({ message }) => message).filter((text) => new RegExp(`\\b${name}\\b`).test(text));
const named = (overloads, name) => overloads.map((each) => ({ ...each, name }));

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'ONNX Runtime 1.30', () => {
  const cases = [...spoilers, ...inUse].map(([title, faulty, words, sound], index) => ({
    title,
    words,
    index,
    faulty: named(faulty, `Op${index}`),
    sound: named(sound, `Op${index}`),
  }));
  const [found, complaints] = [{}, {}];

  beforeAll(async () => {
    const modelFor = (index) =>
      index < spoilers.length
        ? model([node('Relu')])
        : model([node(`test::Op${index}`)], { outputs: { y: 'int64' } });
    for (const kind of ['faulty', 'sound']) {
      found[kind] = (await inspect(libraryWith(cases.flatMap((each) => each[kind])))).findings;
      const jobs = cases.map(async (each) => [
        saved(modelFor(each.index), '.onnx'),
        await libraryWith(each[kind]),
      ]);
      complaints[kind] = await complaintsOf(npmRuntime, await Promise.all(jobs));
    }
  });

  test.each(cases)('$title', ({ index, words }) => {
    expect(messagesAbout(found.faulty, `Op${index}`)).toEqual([expect.stringMatching(words)]);
    expect(complaints.faulty[index]).toMatch(/./);
    expect(messagesAbout(found.sound, `Op${index}`)).toEqual([]);
    expect(complaints.sound[index]).toBe('');
  });

  test('none is a mere hint', () => {
    expect(found.faulty.filter(({ severity }) => severity === 'info')).toEqual([]);
  });

  test('generated registrations', () => expectAgreement(npmRuntime, '1.30.0', 100));
});

test('an operator with no kernel is an error, unless its provider may compile the node', async () => {
  const { findings } = await inspect(
    libraryWith([
      { name: 'Idle', lacks: ['KernelCompute'] },
      { name: 'Compiled', provider: 'QNNExecutionProvider', lacks: [...v2.lacks, 'KernelDestroy'] },
    ]),
  );
  expect(findings).toMatchObject([
    {
      severity: 'error',
      message: expect.stringMatching(/KernelCompute NULL in Idle.*runs a session/),
    },
    { severity: 'info', message: expect.stringContaining('gives Compiled no kernel') },
  ]);
});

test('an overload for each output type is sound where shape inference chooses', async () => {
  const infers = { version: 17, has: ['InferOutputShapeFn'] };
  expect((await inspect(libraryWith([infers, { ...infers, ...toInt }]))).findings).toEqual([]);
});
