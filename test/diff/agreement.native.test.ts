// If a diff finds no break, each model that loaded with the old library loads with the new. A real runtime says which load.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareLibraries } from '../../src/engine/diff/compare-libraries';
import { registrationFaults } from '../../src/runtimes/onnxruntime/rules/registration';
import { model, node } from '../model/support/encode';
import { complaintsOf } from '../model/support/sessions';
import { argumentOf, libraryWith, saved } from '../registrations/described';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';

const { constantFrom: anyOf } = fc;
const [pairCount, modelsOfPair] = [150, 8];
const tensorTypes = ['float', 'int64', 'double'];

const type = anyOf('float', 'float', 'int64', 'any');
const marks = anyOf([''], [''], ['', ''], ['', '?'], ['...'], ['', '...'], ['?', '?']);
const typed = (list) => fc.tuple(...list.map((mark) => type.map((name) => name + mark)));

/** Overloads agree in all but their types, or the runtime refuses them. */
const registration = fc
  .record({
    inputs: marks,
    outputs: marks,
    minimum: anyOf(1, 1, 2),
    isAlike: fc.boolean(),
    start: anyOf(1, 1, 2),
  })
  .chain((form) =>
    fc.array(
      fc
        .record({ inputs: typed(form.inputs), outputs: typed(form.outputs) })
        .map((types) => ({ ...form, ...types, version: 17 })),
      { minLength: 1, maxLength: 2 },
    ),
  );

const onSide = (side, change) => (overloads) =>
  overloads.map((each) => ({ ...each, [side]: change(each[side]) }));
const onAll = (fields) => (overloads) => overloads.map((each) => ({ ...each, ...fields }));
const retyped = (name) => (text) => text.replace(/^\w+/, name);
const side = anyOf('inputs', 'outputs');

const edit = fc.oneof(
  fc
    .tuple(side, type, fc.nat(1))
    .map(([which, name, at]) =>
      onSide(which, (list) =>
        list.map((text, index) => (index === at ? retyped(name)(text) : text)),
      ),
    ),
  fc
    .tuple(side, anyOf('', '?', '...'))
    .map(([which, mark]) =>
      onSide(which, (list) => list.with(-1, argumentOf(list.at(-1)).type + mark)),
    ),
  fc
    .tuple(side, anyOf('float', 'float?', 'float?', 'any?'))
    .map(([which, text]) => onSide(which, (list) => [...list, text])),
  side.map((which) => onSide(which, (list) => list.slice(0, 1))),
  anyOf(
    { minimum: 0 },
    { minimum: 2 },
    { isAlike: true },
    { isAlike: false },
    { start: 1 },
    { start: 3 },
  ).map(onAll),
  anyOf(
    (overloads) => overloads.toReversed(),
    (overloads) => overloads.slice(-1),
    (overloads) => [
      ...overloads,
      ...onSide('inputs', (list) => list.map(retyped('double')))([overloads[0]]),
    ],
    (overloads) => [...overloads, { ...overloads[0], provider: 'CUDAExecutionProvider' }],
  ),
);

/** A node that is written for an overload, so that many load. */
function modelsFor(name, overloads, seed) {
  const values = (list, prefix, stand) =>
    fc
      .tuple(
        ...list.map(argumentOf).map(({ type: own, arity }) => {
          const value = own === 'any' ? anyOf(stand, stand, stand, ...tensorTypes) : anyOf(own);
          const [minLength, maxLength] = { required: [1, 1], optional: [0, 1], variadic: [1, 3] }[
            arity
          ];
          return fc
            .array(value, { minLength, maxLength })
            .map((types) => (types.length > 0 ? types : [undefined]));
        }),
      )
      .map((lists) => lists.flat().map((each, index) => [each ? prefix + index : '', each]))
      .map((all) => all.slice(0, all.findLastIndex(([each]) => each) + 1));
  const arbitrary = fc
    .tuple(anyOf(...overloads), anyOf(...tensorTypes))
    .chain(([{ inputs, outputs }, stand]) =>
      fc.tuple(values(inputs, 'x', stand), values(outputs, 'y', stand), anyOf(1, 2, 3)),
    );
  const [names, types] = [
    (list) => list.map(([each]) => each),
    (list) => Object.fromEntries(list.filter(([each]) => each)),
  ];
  return fc.sample(arbitrary, { seed, numRuns: modelsOfPair }).map(([given, results, opset]) => ({
    text: JSON.stringify([given, results, opset]),
    file: saved(
      model([node(`test::${name}`, names(given), names(results))], {
        inputs: types(given),
        outputs: types(results),
        opsets: { '': 13, test: opset },
      }),
      '.onnx',
    ),
  }));
}

describeWith(newRelease.needs, 'against a real runtime', () => {
  test('no model stops loading unless the diff finds a break', async () => {
    const pairs = fc
      .sample(fc.tuple(registration, edit), { seed: 17, numRuns: pairCount })
      .map(([old, change], at) => [old, change(old)].map(onAll({ name: `Op${at}` })));
    // One listing serves all the old ones, and one the new.
    const listings = await Promise.all(
      [0, 1].map((at) => inspect(libraryWith(pairs.flatMap((pair) => pair[at])))),
    );
    function builtOf({ library: all }, name) {
      const library = { ...all, operators: all.operators.filter((each) => each.name === name) };
      const findings = registrationFaults(library).map(({ about, severity }) => ({
        key: about,
        severity,
        message: about,
      }));
      return { library, findings };
    }

    const trials = [];
    for (const [at, pair] of pairs.entries()) {
      const [before, after] = listings.map((each) => builtOf(each, `Op${at}`));
      const isBreaking = (await compareLibraries({ before, after })).changes.some(
        ({ breaking }) => breaking,
      );
      const libraries = await Promise.all(pair.map(libraryWith));
      for (const { text, file } of modelsFor(`Op${at}`, pair[0], at))
        trials.push({
          pair: JSON.stringify(pair),
          text,
          isBreaking,
          jobs: libraries.map((each) => [file, each]),
        });
    }
    const said = await complaintsOf(
      newRelease.library,
      trials.flatMap(({ jobs }) => jobs),
    );
    const loaded = trials
      .map((trial, at) => ({ ...trial, complaint: said[2 * at + 1] }))
      .filter((_, at) => said[2 * at] === '');

    expect(loaded.filter(({ isBreaking, complaint }) => !isBreaking && complaint)).toEqual([]);
    // Both verdicts are common enough to mean something, and most breaks stop one of the few models.
    const pairsWith = (holds) => new Set(loaded.filter(holds).map(({ pair }) => pair)).size;
    expect(pairsWith(({ isBreaking }) => !isBreaking)).toBeGreaterThan(pairCount / 5);
    expect(pairsWith(({ complaint }) => complaint)).toBeGreaterThan(pairCount / 10);
    expect(pairsWith(({ complaint }) => complaint)).toBeGreaterThan(
      0.7 * pairsWith(({ isBreaking }) => isBreaking),
    );
  });
});
