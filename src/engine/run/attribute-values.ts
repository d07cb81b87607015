// A case's attributes, in the types that the kernel asks for.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Attribute, Operator } from '../../data/operator';
import type { AttributeValue } from '../../data/run';
import type { TensorSpec } from '../../data/tensor';
import { tensorOf } from '../../tensors/spec';
import { nearestName } from './nearest-name';
import { about } from './overloads';

/** A value from the command line: JSON, or else a string. Only its text tells 2.0 from 2. */
export class AttributeText {
  constructor(readonly text: string) {}
}

type Type = Attribute['type'];

const descriptions: Record<Type, string> = {
  float: 'a float',
  int: 'an integer',
  string: 'a string',
  floats: 'a list of floats',
  ints: 'a list of integers',
  tensor: 'a tensor',
};

const integerText = /^[-+]?\d+$/;
const floatText = /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)$/i;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The items of a list stay text, as a JSON number cannot hold every int64. */
function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'string') return Array.isArray(value) ? value : [value];
  const inside = (/^\s*\[(.*)\]\s*$/s.exec(value)?.[1] ?? value).trim();
  return inside === ''
    ? []
    : inside.split(',').map((item) => item.trim().replace(/^"(.*)"$/, '$1'));
}

function floatOf(value: unknown): number | undefined {
  if (typeof value === 'string' && !floatText.test(value)) return undefined;
  if (typeof value === 'string' && /n/i.test(value))
    return /nan/i.test(value) ? NaN : value.startsWith('-') ? -Infinity : Infinity;
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  return Number.isFinite(Math.fround(Number(value))) ? Number(value) : undefined;
}

/** ONNX has no attribute of true or false, and writes one as 1 or 0. */
function integerOf(value: unknown): bigint | undefined {
  if (typeof value === 'string' && integerText.test(value)) {
    const integer = BigInt(value);
    return BigInt.asIntN(64, integer) === integer ? integer : undefined;
  }
  const plain = typeof value === 'string' ? parsed(value) : value;
  if (typeof plain === 'boolean') return BigInt(plain);
  return typeof plain === 'number' && Number.isSafeInteger(plain) ? BigInt(plain) : undefined;
}

function inferredType(given: unknown): Type {
  const isText = given instanceof AttributeText;
  const value = isText ? parsed(given.text) : given;
  const items: unknown[] = Array.isArray(value) ? value : [value];
  if (!items.every((item) => typeof item === 'number' || typeof item === 'boolean')) {
    const isObject = typeof value === 'object' && value !== null;
    return isObject && (!isText || Array.isArray(value) || 'values' in value) ? 'tensor' : 'string';
  }
  const isFloat = isText
    ? /\d[.e]/i.test(given.text)
    : items.some((item) => !Number.isInteger(Number(item)));
  if (Array.isArray(value)) return isFloat ? 'floats' : 'ints';
  return isFloat ? 'float' : 'int';
}

function converted(
  type: Type,
  given: unknown,
  folder: string,
): AttributeValue['value'] | undefined {
  const isText = given instanceof AttributeText;
  const value = isText ? given.text : given;
  const all = <T>(items: (T | undefined)[]) =>
    items.includes(undefined) ? undefined : (items as T[]);
  switch (type) {
    case 'float':
      return floatOf(value);
    case 'int':
      return integerOf(value);
    case 'floats':
      return all(itemsOf(value).map(floatOf));
    case 'ints':
      return all(itemsOf(value).map(integerOf));
    case 'string': {
      const unquoted = isText ? parsed(given.text) : value;
      return typeof unquoted === 'string' ? unquoted : isText ? given.text : undefined;
    }
    case 'tensor':
      return tensorOf(value as TensorSpec, { folder, seed: 0 });
  }
}

const longestQuoted = 60;

export function textOfAttribute(given: unknown): string {
  return given instanceof AttributeText ? given.text : JSON.stringify(given);
}

/** `float:2` states the type of an attribute that the kernel was not seen to ask for. */
function withStatedType(given: unknown): [Type | undefined, unknown] {
  const text = given instanceof AttributeText ? given.text : given;
  const match = typeof text === 'string' && /^(floats?|ints?|string|tensor):(.*)$/s.exec(text);
  return match ? [match[1] as Type, new AttributeText(match[2] ?? '')] : [undefined, given];
}

function valueOf(operator: Operator, name: string, written: unknown, folder: string) {
  const asked = operator.attributes?.find((attribute) => attribute.name === name)?.type;
  const [stated, given] = asked ? [asked, written] : withStatedType(written);
  const type = stated ?? inferredType(given);
  const subject = `The attribute ${name} of ${qualifiedName(operator)}`;
  const value = given === null ? undefined : about(subject, () => converted(type, given, folder));
  if (value !== undefined) return { name, type, value } as AttributeValue;
  const text = textOfAttribute(given);
  const shown = text.length > longestQuoted ? `${text.slice(0, longestQuoted)}…` : text || 'empty';
  throw new InputError(`${subject} must be ${descriptions[type]}, not ${shown}.`);
}

/** The names that were given and that the kernel was not seen to ask for. */
export function unaskedAttributes({ attributes }: Operator, given: Case): string[] {
  if (!attributes) return [];
  const names = Object.keys(given.attributes ?? {});
  return names.filter((name) => !attributes.some((attribute) => attribute.name === name));
}

/** Throws an InputError for a value of the wrong type, and for a required one that is missing. */
export function attributeValues(operator: Operator, given: Case): AttributeValue[] {
  const { attributes = {}, folder } = given;
  const missing = (operator.attributes ?? []).filter(
    ({ name, required }) => required && !Object.hasOwn(attributes, name),
  );
  if (missing.length > 0) {
    const names = missing.map(({ name, type }) => `${name} (${type})`).join(', ');
    const slips = missing.flatMap(({ name }) => {
      const slip = nearestName(name, unaskedAttributes(operator, given));
      return slip === undefined ? [] : ` It never asks for ${slip}: did you mean ${name}?`;
    });
    const noun = missing.length === 1 ? 'attribute' : 'attributes';
    throw new InputError(`${qualifiedName(operator)} needs the ${noun} ${names}.${slips.join('')}`);
  }
  return Object.entries(attributes).map(([name, value]) => valueOf(operator, name, value, folder));
}
