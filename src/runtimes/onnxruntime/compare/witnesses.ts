// Nodes that stand for all that an overload takes. Another build that takes each of them takes the rest too.
import type { Argument } from '../../../data/operator';
import { newestApi } from '../element-support';
import { fitNode } from '../model/node-fit';
import type { Fit, NodeShape, Overloads, Slot } from '../model/node-fit';
import type { OrtOperator } from '../operator';

export interface Witness {
  node: NodeShape;
  provider: string;
  /** The overload that runs it. */
  kernel: OrtOperator;
}

/** `any` stands for each of these. One that no overload names stands for all such. */
const commonTypes = [
  'float',
  'int64',
  'double',
  'int32',
  'bool',
  'string',
  'uint8',
  'float16',
  'int8',
  'int16',
  'uint16',
  'uint32',
  'uint64',
  'bfloat16',
];

/** The parameter of each argument, or nothing for one that is left empty. */
type Layout = (Argument | undefined)[];

/** The fewest arguments, each count up to the most, and each optional one left empty. */
function layoutsOf(parameters: Argument[], longest: number): Layout[] {
  const last = parameters.at(-1);
  const isVariadic = last?.arity === 'variadic';
  const least = isVariadic
    ? parameters.length - 1 + (last.minimum ?? 1)
    : parameters.findLastIndex(({ arity }) => arity === 'required') + 1;
  const counts = isVariadic
    ? [least, least + 1, Math.max(least, longest) + 2]
    : Array.from({ length: parameters.length - least + 1 }, (_, more) => least + more);
  const layouts: Layout[] = counts.map((length) =>
    Array.from({ length }, (_, index) => parameters[index] ?? last),
  );
  const whole = layouts.at(-1) ?? [];
  const holes = whole.flatMap((parameter, index) =>
    parameter?.arity === 'required' ? [] : [whole.with(index, undefined)],
  );
  return [...layouts, ...holes];
}

const fullest = (layouts: Layout[]) => layouts.findLast((each) => !each.includes(undefined)) ?? [];

const slotsOf = (layout: Layout, typeAt: (index: number) => string | undefined): Slot[] =>
  layout.map((parameter, index) => ({
    isEmpty: !parameter,
    type: parameter && (parameter.type === 'any' ? typeAt(index) : parameter.type),
  }));

const openPlaces = (layout: Layout) =>
  layout.flatMap((parameter, index) => (parameter?.type === 'any' ? index : []));

/** Each type in all the places that take any. */
const alike = (layout: Layout, types: string[]) =>
  (openPlaces(layout).length > 0 ? types : ['']).map((type) => slotsOf(layout, () => type));

/** Each type in one such place alone. */
function mixed(layout: Layout, [usual, ...others]: string[]): Slot[][] {
  const open = openPlaces(layout);
  return (open.length > 1 ? open : []).flatMap((at) =>
    others.map((type) => slotsOf(layout, (index) => (index === at ? type : usual))),
  );
}

function nodesOf(taken: Layout, given: Layout, types: string[]): NodeShape[] {
  const pairs = (takes: Slot[][], gives: Slot[][]) =>
    takes.flatMap((inputs) => gives.map((outputs) => ({ inputs, outputs })));
  return [
    ...pairs([...alike(taken, types), ...mixed(taken, types)], alike(given, types)),
    ...pairs(alike(taken, types), mixed(given, types)),
  ];
}

export const fitOf = ({ node, provider }: Omit<Witness, 'kernel'>, overloads: Overloads): Fit =>
  fitNode(node, overloads, [provider], newestApi);

/** `others` are the overloads that the witnesses will be held against. */
export function witnessesOf(overloads: Overloads, others: Overloads): Witness[] {
  const all = [...overloads, ...others];
  const named = new Set(
    all.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]).map(({ type }) => type),
  );
  named.delete('any');
  const types = [...named, ...commonTypes.filter((type) => !named.has(type)).slice(0, 2)];
  const longest = (side: 'inputs' | 'outputs') => Math.max(...all.map((each) => each[side].length));

  return overloads.flatMap(({ inputs, outputs, details: { provider } }) => {
    const [takes, gives] = [
      layoutsOf(inputs, longest('inputs')),
      layoutsOf(outputs, longest('outputs')),
    ];
    // The two sides are counted apart, so each needs only one layout of the other.
    const layouts: [Layout, Layout][] = [
      ...takes.map((each): [Layout, Layout] => [each, fullest(gives)]),
      ...gives.map((each): [Layout, Layout] => [fullest(takes), each]),
    ];
    return layouts.flatMap(([taken, given]) =>
      nodesOf(taken, given, types).flatMap((node) => {
        const { contrasts, kernels } = fitOf({ node, provider }, overloads);
        const [kernel] = kernels;
        return contrasts.length === 0 && kernel ? { node, provider, kernel } : [];
      }),
    );
  });
}
