import type { ListedOperator, OperatorDescription, OperatorJson } from '../../data/operator';

export interface MxnetDetails {
  /** The devices that have a forward function; likewise `backward` and `stateful`. */
  forward: string[];
  backward: string[];
  stateful: string[];
  /** Whether it runs a subgraph that a partitioner cut out. */
  subgraph: boolean;
  /** The registration calls that it omits, of those that an ordinary operator needs. */
  lacks?: string[];
}

/** It has `inputs` and `outputs` when its parser gives their counts without attributes. */
export interface MxnetOperatorJson extends OperatorJson, MxnetDetails {}

export function describeOperator({ details }: ListedOperator<MxnetDetails>): OperatorDescription {
  const { forward, backward, stateful, subgraph } = details;
  const perDevice = Object.entries({ forward, backward, stateful })
    .filter(([, devices]) => devices.length > 0)
    .map(([role, devices]) => `${role} ${devices.join('+')}`);
  return {
    overload: '',
    traits: subgraph ? ['subgraph', ...perDevice] : perDevice,
    facts: [
      ['Forward', forward.join(', ')],
      ['Backward', backward.join(', ')],
      ['Stateful', stateful.join(', ')],
      ['Runs', subgraph ? 'a subgraph that a partitioner cuts out' : ''],
    ],
  };
}
