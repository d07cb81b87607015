// Plausible values for the attributes that an operator requires, from their names and types.
import type { Attribute, Operator } from '../../data/operator';
import type { TensorSpec } from '../../data/tensor';

interface Values {
  float: number;
  int: number;
  string: string;
  floats: number[];
  ints: number[];
  tensor: TensorSpec;
}

/** Each is matched against the name in snake case. The first that matches is taken. */
const byName: { [Type in keyof Values]: [RegExp, Values[Type]][] } = {
  float: [
    [/eps|tolerance/, 1e-5],
    [/(^|_)(min|low|lower)(_|$)|dropout/, 0],
    [/thresh|ratio|prob|rate|momentum|alpha|(^|_)p$/, 0.5],
  ],
  int: [
    [/(^|_)(axis|dim|mode|type|method|pad|pads|padding|offset|start|begin|min|index|id)$/, 0],
    [/groups?$|stride|dilation|step|batch|heads?$/, 1],
    [/height|width|size|length|count|(^|_)(k|n|h|w|num|max|end|top)(_|$)/, 3],
  ],
  string: [
    [/sep|delim/, ' '],
    [/pool|reduc/, 'max'],
    [/pattern|regex/, 'e'],
  ],
  floats: [],
  ints: [
    [/(^|_)(axes|dims)$/, [0]],
    [/perm/, [1, 0]],
    [/pads$/, [0, 0, 0, 0]],
    [/pad/, [0, 0]],
    [/shape|size/, [3, 5]],
  ],
  tensor: [],
};

const otherwise: Values = {
  float: 1,
  int: 1,
  string: 'text',
  floats: [1, 1, 1],
  ints: [1, 1],
  tensor: { type: 'float', values: [1, 1, 1] },
};

function plausible({ name, type }: Attribute): unknown {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
  return byName[type].find(([pattern]) => pattern.test(words))?.[1] ?? otherwise[type];
}

/** As a case writes them. An optional attribute is left out, since its default is no guess. */
export function guessAttributes({ attributes = [] }: Operator): Record<string, unknown> {
  return Object.fromEntries(
    attributes.filter(({ required }) => required).map((each) => [each.name, plausible(each)]),
  );
}
