import * as z from 'zod/mini';
import { breaking, harmless, without } from '../../data/change';
import type { Alteration } from '../../data/change';
import type { Library } from '../../data/library';
import type { ListedOperator } from '../../data/operator';
import type { Comparer, Namesakes } from '../comparer';
import { abis, unversionedAbi } from './abi';
import type { MxnetDetails } from './operator';

type MxnetOperator = ListedOperator<MxnetDetails>;

/** A stateful operator's object has both directions. */
const devicesOf = ({ details }: MxnetOperator, direction: 'forward' | 'backward') => [
  ...details[direction],
  ...details.stateful,
];

function* alterations(
  [before]: Namesakes<MxnetOperator>,
  [after]: Namesakes<MxnetOperator>,
): Generator<Alteration> {
  for (const direction of ['forward', 'backward'] as const) {
    const [had, has] = [devicesOf(before, direction), devicesOf(after, direction)];
    for (const device of without(had, has))
      yield breaking(`${direction}:${device}`, `no longer runs ${direction} on the ${device}.`);
    for (const device of without(has, had))
      yield harmless(`${direction}:${device}`, `now runs ${direction} on the ${device}.`);
  }
  for (const side of ['inputs', 'outputs'] as const) {
    const [had, has] = [before[side]?.length, after[side]?.length];
    if (had !== undefined && has !== undefined && had !== has)
      yield breaking(side, `has another number of ${side}: ${has}, and it had ${had}.`);
    // Its parser gave the counts with no attributes, and now refuses to.
    else if (side === 'inputs' && had !== undefined && has === undefined)
      yield breaking(side, 'can no longer be called without attributes.');
  }
  const { subgraph } = after.details;
  if (before.details.subgraph !== subgraph)
    yield breaking('subgraph', `is ${subgraph ? 'now' : 'no longer'} a subgraph operator.`);
}

function releasesOf({ runtime = '' }: Library): string {
  const abi = /ABI (\d+)$/.exec(runtime)?.[1];
  return abi ? `${abis[Number(abi)]?.releases ?? '?'} (ABI ${abi})` : unversionedAbi.releases;
}

/** Each release takes one ABI and no other. */
function abiAlterations(before: Library, after: Library): Alteration[] {
  const [was, is] = [releasesOf(before), releasesOf(after)];
  return was === is
    ? []
    : [breaking('abi', `is built for MXNet ${is}, and no longer loads in ${was}.`)];
}

const devices = z.array(z.string());

export const mxnetComparer: Comparer<MxnetOperator> = {
  savedOperator: z.object({
    forward: devices,
    backward: devices,
    stateful: devices,
    subgraph: z.boolean(),
  }),
  operator: (before, after) => [...alterations(before, after)],
  library: abiAlterations,
};
