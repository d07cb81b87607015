// Reads how a tensor is written, without opening a file or choosing a type.
import { InputError } from '../data/input-error';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import { elementType } from './element-types';
import { isSameShape } from './elements';
import { parseExactJson } from './exact-json';
import { formatShape, quoted } from './format';
import type { Element } from './storage';
import { flatten } from './values';

export type ParsedSpec = { type?: string } & (
  | { form: 'file'; file: string }
  | { form: 'seeded'; shape: number[] }
  /** One value alone stands for all of them. */
  | { form: 'values'; shape: number[]; values: Element[] }
);

const objectKeys = ['type', 'shape', 'values'];
const isSize = (size: unknown) => Number.isInteger(size) && (size as number) >= 0;

function parseObject(object: Record<string, unknown>): ParsedSpec {
  const unknown = Object.keys(object).find((key) => !objectKeys.includes(key));
  if (unknown !== undefined)
    throw new InputError(
      `A tensor has no key ${quoted(unknown)}. Its keys are ${objectKeys.join(', ')}.`,
    );
  if (object.type !== undefined && typeof object.type !== 'string')
    throw new InputError('The "type" of a tensor must be a name, such as "float".');
  if (object.shape !== undefined && !(Array.isArray(object.shape) && object.shape.every(isSize)))
    throw new InputError('The "shape" of a tensor must be a list of sizes, such as [3, 5].');
  const type = object.type === undefined ? undefined : elementType(object.type).name;
  const shape = object.shape as number[] | undefined;
  if (object.values === undefined) {
    if (!shape) throw new InputError('A tensor needs "values", a "shape", or both.');
    return { form: 'seeded', type, shape };
  }
  const flat = flatten(object.values);
  const fits =
    !shape ||
    flat.shape.length === 0 ||
    isSameShape(flat.shape, shape) ||
    ((flat.shape.length === 1 || flat.values.length === 0) &&
      flat.values.length === elementCount(shape));
  if (fits) return { form: 'values', type, shape: shape ?? flat.shape, values: flat.values };
  const [needs, has] = [elementCount(shape), flat.values.length].map(withCommas);
  throw new InputError(
    flat.shape.length === 1
      ? `The shape ${formatShape(shape)} needs ${needs} values, not ${has}.`
      : `The "shape" is ${formatShape(shape)}, but the values have the shape ${formatShape(flat.shape)}.`,
  );
}

function parseValue(value: unknown): ParsedSpec {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return parseObject(value as Record<string, unknown>);
  return { form: 'values', ...flatten(value) };
}

/** Takes what Python prints too: nan, inf, True, `1.` and text in single quotes. */
function asJson(text: string): string {
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*'|[-+\w.]+/g;
  return text.replace(token, (word) => {
    if (word.startsWith("'")) return JSON.stringify(word.slice(1, -1));
    if (/^(nan|[-+]?inf(inity)?)$/i.test(word)) return `"${word}"`;
    if (word === 'True' || word === 'False') return word.toLowerCase();
    return word
      .replace(/^\+(?=[\d.])/, '')
      .replace(/^(-?)\.(?=\d)/, '$10.')
      .replace(/^(-?\d+)\.(?=e|$)/i, '$1');
  });
}

function notATensor(text: string): InputError {
  if (/^[[{]/.test(text))
    return new InputError(
      `${quoted(text)} is not valid JSON. Close each bracket, put commas between values, and put text in double quotes.`,
    );
  if (/\.npz$/i.test(text))
    return new InputError(`${quoted(text)} is an archive of arrays. Save one with numpy.save.`);
  return new InputError(
    `${quoted(text)} is not a tensor. Write values such as [1, 2] or ["a", "b"], a shape such as 3x5, or a .npy or .pb file.`,
  );
}

function parseBareText(text: string): ParsedSpec {
  if (/\.(npy|pb)$/i.test(text)) return { form: 'file', file: text };
  // A number alone is a value, so a shape of one dimension ends in x.
  if (/^\d+x[\dx]*$/i.test(text) && !/xx/i.test(text))
    return { form: 'seeded', shape: text.replace(/x$/i, '').split(/x/i).map(Number) };
  const value = parseExactJson(text) ?? parseExactJson(asJson(text));
  if (value === undefined) throw notATensor(text);
  return parseValue(value);
}

export function parseSpec(spec: unknown): ParsedSpec {
  if (typeof spec !== 'string') return parseValue(spec);
  const text = spec.trim();
  // One letter before a colon is a drive.
  const prefix = /^([a-z][a-z\d]+):/.exec(text)?.[1];
  if (prefix === undefined) return parseBareText(text);
  const type = elementType(prefix).name;
  const parsed = parseBareText(text.slice(prefix.length + 1).trim());
  if (parsed.type !== undefined && parsed.type !== type)
    throw new InputError(`The tensor is given two types, ${type} and ${parsed.type}. Keep one.`);
  return { ...parsed, type };
}
