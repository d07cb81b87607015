// What MXNet refuses, or ignores, as it takes an extension's registrations.
import { isOrtOperator } from '../../data/library';
import type { MxnetOperator } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import { devices, supportExports } from '../../runtimes/mxnet/abi';
import type { Fault } from './rejected-later';

function* operatorFaults({
  name,
  subgraph,
  forward,
  backward,
  stateful,
  lacks = [],
}: MxnetOperator): Generator<Fault> {
  const missing = subgraph ? [] : [...lacks];
  if (subgraph && stateful.length === 0) missing.push('setCreateOpState');
  else if (forward.length + stateful.length === 0) missing.push('setForward or setCreateOpState');
  if (missing.length > 0)
    yield [
      'error',
      `registers ${name} without ${missing.join(', ')}, so MXNet refuses the whole library. Add that to its REGISTER_OP.`,
    ];
  const unknown = [...new Set([...forward, ...backward, ...stateful])].filter(
    (device) => !devices.includes(device),
  );
  if (unknown.length > 0)
    yield [
      'warning',
      `registers ${name} for "${unknown.join('", "')}", which MXNet never uses. Name "cpu" or "gpu".`,
    ];
}

export function* mxnetFaults({
  library: { operators, partitioners },
  file,
  load,
}: LibraryEvidence): Generator<Fault> {
  for (const operator of operators) if (!isOrtOperator(operator)) yield* operatorFaults(operator);
  for (const { name, strategies } of partitioners) {
    if (strategies.length === 0)
      yield [
        'error',
        `registers the partitioner ${name} with no strategy, so MXNet refuses the whole library. Call addStrategy.`,
      ];
    for (const strategy of strategies.filter(({ selects }) => !selects)) {
      yield [
        'warning',
        `gives the strategy ${strategy.name} of ${name} no way to select operators, so MXNet logs an error. Call setSupportedOps or setCreateSelector.`,
      ];
    }
  }

  const required = load?.abi === undefined ? [] : supportExports(load.abi);
  const absent = required.filter((name) => !file.binary?.exports.includes(name));
  if (absent.length === 0) return;
  // With most of them absent, it was written only to be listed.
  const severity = absent.length > required.length / 2 ? 'info' : 'error';
  yield [
    severity,
    `does not export ${absent.slice(0, 4).join(', ')}${absent.length > 4 ? ' and more' : ''}, so MXNet refuses it. Link all of lib_api.cc, with default visibility.`,
  ];
}
