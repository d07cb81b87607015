// What can be seen to be wrong in a case without its library.
import { closest, distance } from 'fastest-levenshtein';
import type { CaseJson } from '../../data/case';
import { InputError } from '../../data/input-error';
import { quoted } from '../../tensors/format';
import { checkSpec } from '../../tensors/spec';

export interface Mistake {
  message: string;
  /** The way to it from the object that was checked. */
  at: (string | number)[];
  part?: 'name';
}

export const mostOutputs = 1000;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Words that people reach for, and that are not spelled like the key. */
const synonyms = new Map([
  ['op', 'operator'],
  ['op_type', 'operator'],
  ['attrs', 'attributes'],
  ['output', 'expect'],
  ['rtol', 'relative'],
  ['atol', 'absolute'],
  ['tests', 'cases'],
]);

export function unknownKeys(object: object, keys: string[]): Mistake[] {
  function advice(key: string): string {
    const word = key.slice(0, 100).toLowerCase();
    const nearest = closest(word, keys);
    const meant =
      keys.find((each) => each === synonyms.get(word)) ??
      (distance(word, nearest) <= Math.max(2, nearest.length / 3) ? nearest : undefined) ??
      keys.find((each) => word !== '' && (each.startsWith(word) || word.startsWith(each)));
    return meant ? `Did you mean "${meant}"?` : `The keys are ${keys.join(', ')}.`;
  }
  return Object.keys(object)
    .filter((key) => !keys.includes(key))
    .map((key) => ({
      message: `There is no key ${quoted(key)}. ${advice(key)}`,
      at: [key],
      part: 'name',
    }));
}

const unless = (isRight: boolean, message: string, ...at: Mistake['at']): Mistake[] =>
  isRight ? [] : [{ message, at }];

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';

function tensorMistakes(value: unknown, key: string, each: string): Mistake[] {
  if (!Array.isArray(value))
    return unless(false, `"${key}" must be a list, with one tensor for each ${each}.`);
  return value.flatMap((spec: unknown, index) => {
    try {
      if (spec !== null) checkSpec(spec);
      return [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [{ message: error.message, at: [index] }];
    }
  });
}

function toleranceMistakes(value: unknown): Mistake[] {
  if (!isObject(value))
    return unless(false, '"tolerance" must be an object, such as { "absolute": 1e-4 }.');
  const keys = ['relative', 'absolute'];
  return keys
    .flatMap((key) => {
      const { [key]: limit = 0 } = value;
      return unless(
        typeof limit === 'number' && limit >= 0,
        `"${key}" must be a number, 0 or more.`,
        key,
      );
    })
    .concat(unknownKeys(value, keys));
}

const checks: Record<keyof CaseJson, (value: unknown) => Mistake[]> = {
  name: (value) => unless(isText(value), '"name" must be text in quotes, and not empty.'),
  operator: (value) => unless(isText(value), '"operator" must be a name, such as "demo::Scale".'),
  attributes: (value) =>
    unless(isObject(value), '"attributes" must be an object, such as { "scale": 2 }.'),
  inputs: (value) => tensorMistakes(value, 'inputs', 'input'),
  expect: (value) => tensorMistakes(value, 'expect', 'output'),
  outputs: (value) =>
    unless(
      Number.isInteger(value) && Number(value) >= 1 && Number(value) <= mostOutputs,
      `"outputs" is how many outputs to ask for, from 1 to ${mostOutputs}. Expected values go in "expect".`,
    ),
  tolerance: toleranceMistakes,
};

export const caseKeys = Object.keys(checks);
export const requiredCaseKeys = ['operator', 'inputs'];

/** A key that is only misspelled is not also said to be missing. */
export function missingKeys(
  object: object,
  keys: string[],
  owner: string,
  unknown: Mistake[],
): Mistake[] {
  return keys
    .filter(
      (key) => !(key in object) && !unknown.some(({ message }) => message.endsWith(`"${key}"?`)),
    )
    .map((key) => ({ message: `${owner} needs "${key}".`, at: [] }));
}

export function caseMistakes(value: unknown): Mistake[] {
  if (!isObject(value)) return unless(false, 'A case must be an object, in braces.');
  const unknown = unknownKeys(value, caseKeys);
  const wrong = Object.entries(checks).flatMap(([key, check]) =>
    key in value ? check(value[key]).map((each) => ({ ...each, at: [key, ...each.at] })) : [],
  );
  return [...missingKeys(value, requiredCaseKeys, 'This case', unknown), ...unknown, ...wrong];
}
