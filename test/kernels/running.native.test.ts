// What a run gives, and how it ends.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { nodeProto, oneNodeModel } from '../../src/onnx/one-node-model';
import { valuesOf } from '../../src/tensors/elements';
import { filled } from '../../src/tensors/fill';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { brief, build, markedLine, open, runtimes, tensor } from './support';

const valuesIn = ({ outputs }) => valuesOf(outputs[0].tensor);
const lineOf = (name) => markedLine('c-api.c', `HERE ${name}`);

// prettier-ignore
const types = [
  'float', 'double', 'float16', 'bfloat16', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64', 'bool',
];

for (const { name, runtime, release, needs } of runtimes) {
  const openCxx = () => open(build('cxx-api.cc', release, ['-std=c++17']), { runtime });

  describeWith(needs, `a run on ${name}`, () => {
    test('carries each element type, and scalars and empty tensors, both ways', async () => {
      const { request, run } = await openCxx();
      const inputs = [
        ...types.map((type) => filled(type, [2, 3], 5)),
        { type: 'string', shape: [2, 2], data: ['', 'naïve', '日本語 🙂', 'a"b\n'] },
        tensor(7),
        filled('float', [0, 3], 1),
      ];
      const results = await run(inputs.map((input) => request('Copies', { inputs: [input] })));
      expect(results.map(({ outputs }) => outputs[0]?.tensor)).toEqual(inputs);
      expect(results.flatMap(brief)).toEqual([]);
      for (const { microseconds } of results) expect(microseconds).toBeGreaterThan(0);
      expect(results[types.length].reason).toContain('Strings are not checked for bounds');
    });

    test('a later output of a lite operator may be optional, so it is a hint if it is not made', async () => {
      const { request, run } = await openCxx();
      const [{ outputs, findings }] = await run([request('SkipsSecond')]);
      expect(outputs.map(({ name, tensor }) => [name, tensor?.shape])).toEqual([
        ['output 0', [3, 5]],
        ['output 1', undefined],
      ]);
      expect(findings).toMatchObject([{ rule: 'kernel-output', severity: 'info' }]);
    });

    test('tells of a throw that refuses an awkward size, and of state in a string', async () => {
      const { request, run } = await openCxx();
      const inputs = [tensor(['a'], 'string')];
      const [throws, counts] = await run([
        request('ThrowsOnEmpty'),
        request('CountsInText', { inputs }),
      ]);
      expect(throws.reason).toBe('It refused an awkward size with an exception: it is empty.');
      expect(brief(counts)).toEqual([
        `error kernel-state ${markedLine('cxx-api.cc', 'HERE CountsInText')}`,
      ]);
    });

    test('gives attributes of each type, optional and variadic inputs, and the right overload', async () => {
      const { request, run } = await openCxx();
      const attributes = [
        { name: 'floats', type: 'floats', value: [0.5, 1.5] },
        { name: 'float', type: 'float', value: -2.25 },
        { name: 'int', type: 'int', value: -3n << 40n },
        { name: 'string', type: 'string', value: 'größe' },
        { name: 'ints', type: 'ints', value: [-1n, 9n] },
        { name: 'tensor', type: 'tensor', value: tensor([8]) },
      ];
      const results = await run([
        request('TellsAttributes', { attributes }),
        request('TellsInputs', { inputs: [tensor('2x'), undefined, tensor('3x'), tensor('4x')] }),
        request('Doubles', { overload: 1, inputs: [tensor([1, -2], 'int32')] }),
      ]);
      expect(results.map(valuesIn)).toEqual([
        [0.5, 1.5, -2.25, -3, 7, -1, 9, 8],
        [2, -1, 3, 4],
        [2, -4],
      ]);
      expect(results.flatMap(brief)).toEqual([]);
    });
  });
}

describeWith(newRelease.needs, 'the end of a run', () => {
  const settings = { runtime: newRelease.library };
  const openC = (flags = []) => open(build('c-api.c', newRelease, flags), settings);

  test('a broken kernel still gives its outputs, with the unwritten elements marked', async () => {
    const { request, run } = await openC();
    const inputs = [tensor([1, 2, 3])];
    const [overrun, partial] = await run([
      request('WritesPast', { inputs }),
      request('SkipsTail', { inputs }),
    ]);
    expect(valuesIn(overrun)).toEqual([-1, -2, -3]);
    expect([...partial.outputs[0].unwritten]).toEqual([0, 0, 1]);
  });

  test('an exit, a stack overflow and a hang each cost only their own run', async () => {
    const { request, run } = await openC();
    const names = ['Exits', 'Recurses', 'Aborts', 'Hangs', 'Sound'];
    const results = await run(
      names.map((name) => request(name)),
      { seconds: 8 },
    );
    expect(results.map(({ status }) => status)).toEqual([
      'crashed',
      'crashed',
      'crashed',
      'timed-out',
      'passed',
    ]);
    expect(results[0].reason).toContain('exit status 3');
    expect(results.slice(1, 4).flatMap(brief)).toEqual(
      names.slice(1, 4).map((name) => `error plugin-crash ${lineOf(name)}`),
    );
    expect(results[2].findings[0].output).toBe('giving up');
  });

  test("a refusal fails the user's inputs and skips a guess, and other devices are skipped", async () => {
    const { request, run } = await openC();
    const results = await run([
      request('Refuses'),
      request('Refuses', { isGuessed: true }),
      request('OnGpu'),
    ]);
    expect(results).toMatchObject([
      { status: 'failed', reason: 'It refused these inputs: not this one.', findings: [] },
      { status: 'skipped', reason: 'It refused what Opvet made up: not this one.', findings: [] },
      { status: 'skipped', reason: expect.stringContaining('CUDAExecutionProvider') },
    ]);
  });

  test('guesses are tried in turn, and a crash on an earlier one stays as a hint', async () => {
    const { request, run } = await openC();
    const otherGuesses = [[tensor('2x2')], [tensor('2x2x2')], [tensor('9x')]];
    const [result] = await run([
      request('NeedsThreeDimensions', { inputs: [tensor('4x')], otherGuesses, isGuessed: true }),
    ]);
    expect(result.status).toBe('passed');
    expect(result.inputs).toBe(otherGuesses[1]);
    expect(brief(result)).toEqual([`info plugin-crash ${lineOf('NeedsThreeDimensions')}`]);
    expect(result.findings[0].message).toContain('write a case');
  });

  test('a race is found on inputs that are all zeros, or too small to show it', async () => {
    const { request, run } = await openC();
    const results = await run([
      request('SharesScratch', { inputs: [tensor([0, 0, 0])] }),
      request('CopiesThroughScratch', { inputs: [tensor([1])] }),
    ]);
    expect(results.flatMap(brief)).toEqual([
      `error kernel-state ${lineOf('SharesScratch')}`,
      `warning kernel-state ${lineOf('CopiesThroughScratch')}`,
    ]);
  });

  test('what a kernel prints is kept once, also if it then crashes', async () => {
    const { request, run } = await openC();
    const results = await run(['Prints', 'Sound', 'Aborts'].map((name) => request(name)));
    expect(results.map(({ printed }) => printed)).toEqual(['15 elements', undefined, 'giving up']);
  });

  test('what was not checked is named', async () => {
    const { request, run } = await openC();
    const [sound, random, large] = await run([
      request('Sound'),
      request('Jitters'),
      request('Sound', { inputs: [tensor('5000x1000')] }),
    ]);
    expect(sound.reason).toBeUndefined();
    expect(random.reason).toContain('random');
    expect(large).toMatchObject({
      status: 'passed',
      reason: expect.stringContaining('tensors are large'),
    });
    expect(valuesOf(large.outputs[0].tensor, 4_999_990)).toEqual(
      valuesOf(large.inputs[0], 4_999_990).map((value) => -value),
    );
  });

  test("a sanitizer's report belongs to the run that caused it", async () => {
    const { request, run } = await openC(['-fsanitize=address,undefined']);
    const results = await run(
      ['Sound', 'OverflowsInteger', 'OverrunsOwnBlock', 'WritesPast'].map((name) => request(name)),
    );
    expect(results.map((result) => [...new Set(brief(result))])).toEqual([
      [],
      [`error plugin-crash ${lineOf('OverflowsInteger')}`],
      [`error kernel-memory ${lineOf('OverrunsOwnBlock')}`],
      [`error kernel-memory ${lineOf('WritesPast')}`],
    ]);
  });

  test('optimized code and code with no lines give the same rules', async () => {
    const names = ['WritesPast', 'SkipsTail', 'SharesScratch', 'LocksScratch'];
    for (const flags of [['-O3'], ['-O2', '-s']]) {
      const { request, run } = await openC(flags);
      const results = await run(names.map((name) => request(name)));
      const rules = results.map(({ findings }) => findings.map(({ rule }) => rule));
      expect(rules).toEqual([['kernel-memory'], ['kernel-output'], ['kernel-state'], []]);
    }
  });

  test('a model is run by the names of its inputs', async () => {
    const { run } = await openC();
    const requestOf = (operator) => {
      const model = path.join(scratchFolder(), 'my model.onnx');
      const node = nodeProto({
        operator,
        domain: 'test',
        inputs: ['image'],
        outputs: ['mask'],
        attributes: [],
      });
      const [inputs, outputs] = [
        [{ name: 'image', type: 1, shape: [2] }],
        [{ name: 'mask', type: 1 }],
      ];
      writeFileSync(model, oneNodeModel({ node, domain: 'test', opset: 1, inputs, outputs }));
      return {
        subject: { model, inputNames: ['image'] },
        inputs: [tensor([1, 2])],
        isGuessed: false,
        repeat: { command: 'again' },
      };
    };
    const [sound, broken] = await run([requestOf('Sound'), requestOf('WritesPast')]);
    expect(sound).toMatchObject({
      operator: 'my model.onnx',
      status: 'passed',
      outputs: [{ name: 'mask' }],
    });
    expect(valuesIn(sound)).toEqual([-1, -2]);
    expect(brief(broken)).toEqual([`error kernel-memory ${lineOf('WritesPast')}`]);
    expect(broken.findings[0].message).toContain('output "mask"');
  });

  test('a runtime that is too old skips the run', async () => {
    const { request, run } = await open(build('c-api.c', newRelease), {
      runtime: runtimes[0].runtime,
    });
    expect(await run([request('Sound')])).toMatchObject([
      {
        status: 'skipped',
        lacks: 'runtime',
        reason: expect.stringContaining('API 24'),
        findings: [],
      },
    ]);
  });
});
