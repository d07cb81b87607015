// What is learnt from kernels that are sound, however they ask.
import { beforeAll, expect, test } from 'vitest';
import { libraryText } from '../../src/report/library-text';
import { registrationRows } from '../../src/editor/libraries/operator-rows';
import { opvetJson } from '../support/cli';
import { inspect } from '../support/inspect';
import { column, kernelLibrary, outlinesOf } from './support/kernels';

const kernels = {
  None: ['', ''],
  Scale: ['NEED(get_float("scale")); get_int("axis");', 'scale: float!, axis: int'],
  EveryType: [
    'NEED(get_string("s")); NEED(get_ints("i")); NEED(get_floats("f")); NEED(get_tensor("t"));',
    's: string!, i: ints!, f: floats!, t: tensor!',
  ],
  IntOrFloat: ['if (get_int("alpha")) NEED(get_float("alpha"));', 'alpha: int|float!'],
  OldName: ['if (get_int("axis")) NEED(get_int("dim"));', 'axis: int, dim: int'],
  RefusesMode: [
    `NEED(get_string("mode"));
     if (strcmp(text, "zigzag") && strcmp(text, "spiral")) REFUSE("no");
     NEED(get_float("after"));`,
    'mode: string!, after: float!',
  ],
  RefusesSizes: [
    `NEED(get_ints("shape")); if (size != 3) REFUSE("bad");
     NEED(get_int("block")); if (integer % 48 || !integer) REFUSE("block must be a multiple of 48");
     NEED(get_float("rate")); if (number >= 1) REFUSE("bad");
     get_int("last");`,
    'shape: ints!, block: int!, rate: float!, last: int',
  ],
  ChecksAtTheEnd: [
    `char first[64];
     NEED(get_string("pool")); strcpy(first, text); NEED(get_string("edge"));
     if (strcmp(first, "lumped")) REFUSE("Unknown pool");
     if (strcmp(text, "mirrored")) REFUSE("Unknown edge");`,
    'pool: string!, edge: string!',
  ],
  NeedsOneUnderAFlag: [
    'NEED(get_int("clip")); if (integer) NEED(get_float("limit"));',
    'clip: int!, limit: float',
  ],
  AsksUnderAnotherValue: [
    'NEED(get_int("fixed")); if (!integer) NEED(get_int("seed"));',
    'fixed: int!, seed: int',
  ],
  AsksUnderAMode: [
    'NEED(get_string("kind")); if (!strcmp(text, "leaking")) NEED(get_float("slope"));',
    'kind: string!, slope: float',
  ],
  ReadsAllThenChecks: [
    'int lacks = !!get_int("width"); NEED(get_int("padded")); if (integer && lacks) REFUSE("no");',
    'width: int, padded: int!',
  ],
  BothOrNeither: [
    'NEED(get_int("n")); if (!get_float("low") != !get_float("high")) REFUSE("no");',
    'n: int!, low: float, high: float',
  ],
  Aborts: ['if (get_int("a") || get_int("b")) abort(); get_int("c");', 'a: int!, b: int!, c: int'],
  Exits: ['if (get_float("a")) exit(3); get_float("b");', 'a: float!, b: float'],
  DividesByIt: ['NEED(get_int("step")); integers[0] = integers[1] / integer;', 'step: int!'],
  NeedsAConstant: [
    `int is_constant; void *value;
     NEED(API(KernelInfoGetConstantInput_tensor)(info, 0, &is_constant, &value));
     if (!is_constant) REFUSE("no");
     NEED(get_int("bits"));`,
    'bits: int!',
  ],
  Numbered: [
    'for (int i = 0; i < 3; i++) { sprintf(text, "w%d", i); if (get_float(text)) break; }',
    'w0: float, w1: float, w2: float',
  ],
  NeverSatisfied: [
    'NEED(get_string("vocabulary")); if (strlen(text) < 60) REFUSE("too short"); get_int("unseen");',
    'unknown: creating its kernel fails with the values that Opvet makes up (too short)',
  ],
  HasOnlyDefaults: [
    'int keys = !get_string("keys"), values = !get_string("values"); if (keys || values) abort();',
    'keys: string, values: string',
  ],
  ManyFaults: [
    `for (int i = 0; i < 24; i++) { sprintf(text, "%c", 'a' + i); if (get_int(text)) abort(); }
     NEED(get_string("y")); if (strcmp(text, "float")) abort();
     NEED(get_string("z")); if (strcmp(text, "cpu")) abort();`,
    [...'abcdefghijklmnopqrstuvwx'].map((name) => `${name}: int!, `).join('') +
      'y: string!, z: string!',
  ],
  Endless: [
    'int i = 0; do sprintf(text, "w%d", i++); while (!get_float(text));',
    "unknown: it asks for 128 or more, which is Opvet's limit",
  ],
  KeepsItsInfo: [
    'void *copy; NEED(API(CopyKernelInfo)(info, &copy, 0, 0));',
    'unknown: its kernel keeps a copy of its OrtKernelInfo, and may read them as it runs',
  ],
  ReadsAndKeepsItsInfo: [
    'void *copy; NEED(get_int("a")); NEED(API(CopyKernelInfo)(info, &copy, 0, 0));',
    'a: int!',
  ],
  OnlyOnce: [
    'static int made; NEED(get_int("a")); get_int("b"); if (made++) REFUSE("again");',
    'unknown: creating its kernel fails when it is tried again (again)',
  ],
};

let file, library, findings;
const operator = (name) => library.operators.find((each) => each.name === name);

beforeAll(async () => {
  file = await kernelLibrary(column(kernels, 0));
  ({ library, findings } = await inspect(file, { timeoutSeconds: 600 }));
});

test.each(Object.entries(column(kernels, 1)))('%s', (name, expected) => {
  expect(outlinesOf(library)[name]).toBe(expected);
});

test('gives no finding, and keeps what was asked before a refusal', () => {
  expect([library.status, findings]).toEqual(['loaded', []]);
  expect(operator('NeverSatisfied').unknownAttributes.seen).toEqual([
    { name: 'vocabulary', type: 'string' },
  ]);
});

test('keeps the fewest values that the kernel accepted', () => {
  expect(operator('Scale').acceptedValues).toEqual({ scale: 1 });
  expect(['zigzag', 'spiral']).toContain(operator('RefusesMode').acceptedValues.mode);
});

test('shows them in the text, the tree and JSON', () => {
  const text = libraryText(library, { folder: '/', colour: false }).join('\n');
  expect(text).toMatch(
    /Scale +\(float\) → float\n.*scale +float, required\n.*axis +int, optional\n/,
  );
  expect(text).toMatch(/Attributes not known +creating .* asked for vocabulary \(string\)\n/);

  const [none, scale] = registrationRows(library)[0].children;
  expect([none.children, none.tooltip.facts]).toEqual([
    undefined,
    expect.arrayContaining([['Attributes', 'none']]),
  ]);
  expect(scale.children).toMatchObject([
    { label: 'scale', description: 'float, required' },
    { label: 'axis', description: 'int, optional' },
  ]);

  const { operators } = opvetJson(['inspect', file, '--timeout', '600']).libraries[0];
  expect(operators[1].attributes).toEqual([
    { name: 'scale', type: 'float', required: true },
    { name: 'axis', type: 'int', required: false },
  ]);
  expect(operators.at(-1)).not.toHaveProperty('attributes');
});
