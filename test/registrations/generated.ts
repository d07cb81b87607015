// Generated registrations and models, judged by Opvet and by a real runtime.
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkModel } from '../../src/engine/model/check-model';
import { registrationFaults } from '../../src/runtimes/onnxruntime/rules/registration';
import { model, node } from '../model/support/encode';
import { complaintsOf } from '../model/support/sessions';
import { alarms, inspect } from '../support/inspect';
import { argumentOf, extras, libraryWith, saved } from './described';

/** Mostly `usual`, so that a sample seldom has one fault to hide another. */
const seldom = (usual, odd, weight = 8) =>
  fc.oneof({ weight, arbitrary: usual }, { weight: 1, arbitrary: odd });
const { constant, constantFrom: anyOf } = fc;

const oddTypes = fc.integer({ min: 13, max: 28 }).map(String);
const type = seldom(anyOf('float', 'float', 'int64', 'any'), oddTypes, 25);
const marks = fc
  .tuple(
    fc.array(seldom(constant(''), anyOf('?', '?', '?', '...'), 3), { maxLength: 1 }),
    anyOf('', '', '', '?', '...'),
  )
  .map(([firsts, last]) => [...firsts, last]);
const form = fc.record({
  inputs: seldom(marks, constant([]), 12),
  outputs: marks,
  minimum: anyOf(0, 1, 1, 2),
  isAlike: fc.boolean(),
});

/** Without one of the others, Opvet cannot list an operator. A missing KernelCompute shows only in a run. */
const omissible = [
  ...['CreateKernel', 'KernelDestroy', 'GetExecutionProviderType', 'GetInputMemoryType'],
  ...['GetStartVersion', 'GetEndVersion', 'ReleaseMayInplace', 'ReleaseAliasMap'],
  ...['Input', 'Output'].flatMap((side) => [
    `Get${side}Characteristic`,
    `GetVariadic${side}MinArity`,
    `GetVariadic${side}Homogeneity`,
  ]),
];

function overload(shared, api) {
  const own = (field) =>
    seldom(
      constant(shared[field]),
      form.map((other) => other[field]),
      15,
    );
  const typed = (list) => fc.tuple(...list.map((mark) => type.map((name) => name + mark)));
  return fc.record({
    inputs: own('inputs').chain(typed),
    outputs: own('outputs').chain(typed),
    minimum: own('minimum'),
    isAlike: own('isAlike'),
    version: seldom(constant(Math.min(api, 18)), anyOf(1, 7, 8, 12, 13, 14), 3),
    provider: seldom(constant('CPUExecutionProvider'), constant('CUDAExecutionProvider')),
    start: seldom(constant(1), anyOf(0, 2, 3, 1000, 1001), 5),
    end: seldom(constant(2 ** 31 - 1), anyOf(1, 2, 1001), 5),
    memory: seldom(constant([]), fc.array(anyOf(-2, -1, 0), { maxLength: 2 })),
    has: seldom(constant([]), fc.subarray(extras), 4),
    lacks: seldom(constant([]), fc.subarray(omissible, { maxLength: 2 }), 4),
  });
}

/** A node that is written for one of the overloads, with `stand` where that takes any type. */
function modelFor(name, { overloads, chosen, stand }) {
  const { inputs, outputs, minimum } = overloads[chosen % overloads.length];
  const values = (list, prefix) =>
    list
      .map(argumentOf)
      .flatMap(({ type, arity }) => Array(arity === 'variadic' ? minimum || 1 : 1).fill(type))
      .map((type, index) => [prefix + index, type === 'any' ? stand : type]);
  const [given, results] = [values(inputs, 'x'), values(outputs, 'y')];
  const names = (list) => list.map(([each]) => each);
  return model([node(`test::${name}`, names(given), names(results))], {
    inputs: Object.fromEntries(given),
    outputs: Object.fromEntries(results),
    opsets: { '': 13, test: 2 },
  });
}

/** Of an overload that is too old for its variadic argument, the runtime reads fields that Opvet does not. */
const isReadable = (overloads) =>
  overloads
    .slice(1)
    .every(
      ({ version, inputs, outputs }) => version >= 14 || !`${inputs}${outputs}`.includes('...'),
    );

/** 1.16 compares the variadic outputs of overloads by the functions for inputs, which Opvet does not imitate. */
const isKnownIn = (api) => (overloads) =>
  api > 16 ||
  overloads.length === 1 ||
  !overloads.some(({ outputs }) => `${outputs}`.includes('...'));

/** Each of the later element types, declared and then standing for `any`. */
const typeSamples = Array.from({ length: 14 }, (_, index) => String(14 + index)).flatMap((stand) =>
  [stand, 'any'].map((input) => ({
    overloads: [{ inputs: [input], outputs: ['float'] }],
    chosen: 0,
    stand,
  })),
);

const sample = (api) =>
  fc.record({
    overloads: form
      .chain((shared) => fc.array(overload(shared, api), { minLength: 1, maxLength: 3 }))
      .filter(isReadable)
      .filter(isKnownIn(api)),
    chosen: fc.nat(2),
    stand: seldom(anyOf('float', 'int64', 'string'), fc.oneof(oddTypes, constant('sequence')), 3),
  });

/**
 * Each sample is tried with a model of built-in operators. One in which Opvet finds no error is
 * also tried with a model that uses it. A trial has what each side says against it, which may be nothing.
 */
export async function trialsOn(runtime, release, count) {
  const api = Number(release.split('.')[1]);
  const samples = [...typeSamples, ...fc.sample(sample(api), { seed: 13, numRuns: count })];
  const named = samples.map(({ overloads }, at) =>
    overloads.map((each) => ({ ...each, name: `Op${at}` })),
  );
  // One listing serves them all.
  const { library: all } = await inspect(libraryWith(named.flat()));
  const builtIn = saved(model([node('Relu')], { opsets: { '': 14 } }), '.onnx');

  const trials = [];
  for (const [at, each] of samples.entries()) {
    const path = await libraryWith(named[at]);
    const library = {
      ...all,
      path,
      operators: all.operators.filter(({ name }) => name === `Op${at}`),
    };
    const errors = registrationFaults(library, { path: runtime, release, isNamed: true })
      .filter(({ severity }) => severity === 'error')
      .map(({ predicate }) => predicate);
    const ours = errors.filter((text) => text.includes('any model')).join(' ');
    trials.push({ sample: JSON.stringify(each), job: [builtIn, path], ours, isUsed: false });
    // Opvet cannot know which types a shape inference would set.
    if (errors.length > 0 || library.operators[0].details.infersShapes) continue;

    const file = saved(modelFor(`Op${at}`, each), '.onnx');
    const { findings } = await checkModel(file, [library], { loading: { runtime } });
    const said = alarms(findings).map(({ message }) => message);
    trials.push({
      sample: JSON.stringify(each),
      job: [file, path],
      ours: said.join(' '),
      isUsed: true,
    });
  }
  const complaints = await complaintsOf(
    runtime,
    trials.map(({ job }) => job),
  );
  return trials.map((trial, index) => ({ ...trial, real: complaints[index] }));
}

export async function expectAgreement(runtime, release, count) {
  const trials = await trialsOn(runtime, release, count);
  expect(trials.filter(({ ours, real }) => (ours === '') !== (real === ''))).toEqual([]);
  // Each of the four outcomes is common enough to mean something.
  for (const isUsed of [false, true])
    for (const isRefused of [false, true]) {
      const alike = trials.filter((each) => each.isUsed === isUsed && !!each.real === isRefused);
      expect(alike.length).toBeGreaterThan(count / 20);
    }
}
