// Each way in which an ONNX Runtime operator can change.
import { beforeAll, describe, expect, test } from 'vitest';
import { kernelLibrary } from '../attributes/support/kernels';
import { libraryWith } from '../registrations/described';
import { ortPlugin } from '../support/plugins';
import { changesBetween, compare, lineOf } from './support';

const cuda = { provider: 'CUDAExecutionProvider' };
const double = { inputs: ['double'], outputs: ['double'] };
const any = { inputs: ['any'], outputs: ['any'] };
const narrows = (is, was) =>
  `! changed: # no longer takes all that it did: it is ${is}, and was ${was}.`;
const widens = (is, was) => `changed: # takes more: it is ${is}, and was ${was}.`;
const plain = '(float) → float';

/** The overloads before and after, and the changes. `#` is the operator. */
const cases = {
  Same: [[{}], [{}]],
  Reordered: [
    [{}, double],
    [double, {}],
  ],
  LostOverload: [[{}, double], [{}], '! removed: # lost its overload (double) → double.'],
  NewOverload: [[{}], [{}, double], 'added: # has a new overload (double) → double.'],
  OtherType: [[{}], [double], narrows('(double) → double', plain)],
  OtherOutput: [[{}], [{ outputs: ['int64'] }], narrows('(float) → int64', plain)],
  NarrowedType: [[any], [{}], narrows(plain, '(any) → any')],
  WidenedType: [[{}], [any], widens('(any) → any', plain)],
  MergedOverloads: [[{}, double], [any], widens('(any) → any', `${plain} or (double) → double`)],
  RequiredInput: [[{}], [{ inputs: ['float', 'float'] }], narrows('(float, float) → float', plain)],
  OptionalInput: [
    [{}],
    [{ inputs: ['float', 'float?'] }],
    widens('(float, float?) → float', plain),
  ],
  NowRequired: [
    [{ inputs: ['float', 'float?'] }],
    [{ inputs: ['float', 'float'] }],
    narrows('(float, float) → float', '(float, float?) → float'),
  ],
  LostInput: [[{ inputs: ['float', 'float?'] }], [{}], narrows(plain, '(float, float?) → float')],
  RequiredOutput: [
    [{}],
    [{ outputs: ['float', 'float'] }],
    narrows('(float) → (float, float)', plain),
  ],
  OptionalOutput: [
    [{}],
    [{ outputs: ['float', 'float?'] }],
    widens('(float) → (float, float?)', plain),
  ],
  NowVariadic: [
    [{}],
    [{ inputs: ['float...'] }],
    widens('(float...) → float with 1 or more variadic inputs', plain),
  ],
  HigherMinimum: [
    [{ inputs: ['float...'] }],
    [{ inputs: ['float...'], minimum: 2 }],
    narrows(...[2, 1].map((least) => `(float...) → float with ${least} or more variadic inputs`)),
  ],
  NowAlike: [
    [{ inputs: ['any...'], isAlike: false }],
    [{ inputs: ['any...'] }],
    narrows(
      ...['one type', 'any types'].map(
        (mix) => `(any...) → float with 1 or more variadic inputs of ${mix}`,
      ),
    ),
  ],
  LaterStart: [
    [{}],
    [{ start: 3 }],
    '! changed: # serves opset 3 and later, and served opset 1 and later.',
  ],
  EarlierEnd: [
    [{}],
    [{ end: 5 }],
    '! changed: # serves opsets 1 to 5, and served opset 1 and later.',
  ],
  WiderOpsets: [
    [{ start: 2, end: 5 }],
    [{}],
    'changed: # serves opset 1 and later, and served opsets 2 to 5.',
  ],
  LostProvider: [
    [{}, cuda],
    [{}],
    `! changed: # lost its CUDAExecutionProvider kernel for ${plain}.`,
  ],
  NewProvider: [
    [{}],
    [{}, cuda],
    `changed: # has a new CUDAExecutionProvider kernel for ${plain}.`,
  ],
  Moved: [
    [{}],
    [cuda],
    '! changed: # lost its CPUExecutionProvider kernel.',
    'changed: # has a new CUDAExecutionProvider kernel.',
  ],
  InfersShapes: [[{}], [{ has: ['InferOutputShapeFn'] }], 'changed: # now infers shapes.'],
};

const linesOf = (changes, name) =>
  changes
    .filter(({ operator }) => operator === `test::${name}`)
    .map((change) => lineOf(change).replace(change.operator, '#'));

describe('a signature', () => {
  let changes;
  beforeAll(async () => {
    const side = (at) =>
      libraryWith(
        Object.entries(cases).flatMap(([name, each]) =>
          each[at].map((overload) => ({ version: 17, ...overload, name })),
        ),
      );
    ({ changes } = await compare(side(0), side(1)));
  });

  test.each(Object.entries(cases))('%s', (name, [, , ...expected]) => {
    expect(linesOf(changes, name)).toEqual(expected);
  });
});

describe('an attribute', () => {
  const [required, optional] = ['NEED(get_float("a"));', 'get_float("a");'];
  const kernels = {
    NewRequired: ['', required, '! changed: # has a new required attribute, "a" (float).'],
    NewOptional: ['', optional, 'changed: # has a new optional attribute, "a" (float).'],
    NowRequired: [optional, required, '! changed: # now requires the attribute "a".'],
    NowOptional: [required, optional, 'changed: # no longer requires the attribute "a".'],
    OtherType: [
      optional,
      'get_int("a");',
      '! changed: # reads the attribute "a" as int, and read it as float.',
    ],
    MoreTypes: [
      required,
      'if (get_float("a")) NEED(get_int("a"));',
      'changed: # reads the attribute "a" as float or int, and read it as float.',
    ],
    Unread: [
      required,
      '',
      'changed: # no longer reads the attribute "a". A value for it is ignored.',
    ],
    Unknown: [required, 'abort();'],
    Unsure: [
      '',
      `${required} abort();`,
      'changed: # reads a new attribute, "a". If that is required, old models break; Opvet could not tell.',
    ],
  };
  let comparison;
  beforeAll(async () => {
    const side = (at) =>
      kernelLibrary(
        Object.fromEntries(Object.entries(kernels).map(([name, each]) => [name, each[at]])),
      );
    comparison = await compare(side(0), side(1));
  });

  test.each(Object.entries(kernels))('%s', (name, [, , ...expected]) => {
    expect(linesOf(comparison.changes, name)).toEqual(expected);
  });

  test('that is not known is skipped', () => {
    expect(comparison.skipped).toMatchObject([
      { reason: expect.stringContaining('test::Unknown, test::Unsure are not known') },
    ]);
  });
});

test('a renamed operator or domain is a removal that names its heir', async () => {
  const old = libraryWith([
    { name: 'Blur' },
    { name: 'Gone', ...double },
    { domain: 'old', name: 'Kept' },
  ]);
  const latest = libraryWith([{ name: 'Smooth' }, { domain: 'new', name: 'Kept' }]);
  expect(await changesBetween(old, latest)).toEqual([
    '! removed: test::Blur was removed, or renamed to test::Smooth.',
    '! removed: test::Gone was removed.',
    '! removed: old::Kept was removed, or renamed to new::Kept.',
    `added: test::Smooth was added: ${plain}.`,
    `added: new::Kept was added: ${plain}.`,
  ]);
});

test('a new fault that stops every model is a break, and an old one is not', async () => {
  const faulty = libraryWith([{}, { name: 'Bad', inputs: ['float...', 'float'] }]);
  const { changes, findings } = await compare(libraryWith([{}]), faulty);
  expect(changes[0]).toMatchObject({ subject: 'library', breaking: true });
  expect(findings).toMatchObject([{ rule: 'invalid-registration' }]);
  expect(await compare(faulty, faulty)).toMatchObject({ changes: [], findings: [] });
});

test('a build that no longer loads is one break, with its cause', async () => {
  const { changes, findings } = await compare(ortPlugin(), ortPlugin('abort();'));
  expect(changes.map(lineOf)).toEqual(['! changed: libplugin.so no longer loads.']);
  expect(findings).toMatchObject([{ rule: 'plugin-crash' }]);
});
