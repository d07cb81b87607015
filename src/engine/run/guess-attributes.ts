// Plausible values for the attributes that an operator requires.
import type { AttributeType, Operator } from '../../data/operator';

type Value = number | string | number[];

/** A tensor is a list of floats. */
const ones: Record<AttributeType, Value> = {
  float: 1,
  int: 1,
  string: 'text',
  floats: [1, 1],
  ints: [1, 1],
  tensor: [1, 1, 1, 1],
};

/** Names, in snake case, for which ones make no sense even if the kernel takes them. */
const byName: [AttributeType, RegExp, Value][] = [
  ['float', /(^|_)(eps|epsilon|tolerance)$/, 1e-5],
  ['float', /(^|_)(min|low|lower)(_|$)/, 0],
  ['float', /thresh|prob|dropout|momentum|^(p|ratio|rate)$/, 0.5],
  ['int', /(^|_)(axis|start|begin|min)$/, 0],
  ['ints', /(^|_)axes$/, [0]],
  ['ints', /^perm/, [1, 0]],
  ['ints', /(^|_)pads$/, [0, 0, 0, 0]],
  ['ints', /(^|_)padding$/, [0, 0]],
  ['ints', /^((new|target|out|output)_)?shape$/, [3, 5]],
];

/** A value that the kernel took is kept if it is not ones, since the kernel then refused those. */
function plausible(name: string, type: AttributeType, accepted = ones[type]): Value {
  if (String(accepted) !== String(ones[type])) return accepted;
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
  return byName.find(([each, pattern]) => each === type && pattern.test(words))?.[2] ?? accepted;
}

/** As a case writes them. An optional attribute is left out if it can be, since its default is no guess. */
export function guessAttributes(operator: Operator): Record<string, unknown> {
  const { attributes = [], unknownAttributes } = operator;
  const accepted = new Map(Object.entries(operator.acceptedValues ?? {}));
  const needed = [
    ...attributes.filter(({ name, required }) => required || accepted.has(name)),
    ...(unknownAttributes?.seen ?? []),
  ];
  return Object.fromEntries(
    needed.map(({ name, type }) => [name, plausible(name, type, accepted.get(name))]),
  );
}
