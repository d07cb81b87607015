// What MXNet refuses, or ignores, as it takes an extension's registrations.
import type { LibraryFault } from '../../data/finding';
import type { Partitioner } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Operator } from '../../data/operator';
import type { RuntimeRules } from '../profile';
import { abis, devices, supportExports } from './abi';
import type { MxnetDetails } from './operator';

const knownAbis = Object.entries(abis)
  .map(([version, { releases }]) => `${version} (MXNet ${releases})`)
  .join(', ');

function* operatorFaults({ name, details }: Operator<MxnetDetails>): Generator<LibraryFault> {
  const { subgraph, forward, backward, stateful, lacks = [] } = details;
  const missing = subgraph ? [] : [...lacks];
  if (subgraph && stateful.length === 0) missing.push('setCreateOpState');
  else if (forward.length + stateful.length === 0) missing.push('setForward or setCreateOpState');
  if (missing.length > 0)
    yield {
      about: `incomplete-operator:${name}`,
      severity: 'error',
      predicate: `registers ${name} without ${missing.join(', ')}, so MXNet refuses the whole library. Add that to its REGISTER_OP.`,
    };
  const unknown = [...new Set([...forward, ...backward, ...stateful])].filter(
    (device) => !devices.includes(device),
  );
  if (unknown.length > 0)
    yield {
      about: `unknown-device:${name}`,
      severity: 'warning',
      predicate: `registers ${name} for "${unknown.join('", "')}", which MXNet never uses. Name "cpu" or "gpu".`,
    };
}

function* partitionerFaults({ name, strategies }: Partitioner): Generator<LibraryFault> {
  if (strategies.length === 0)
    yield {
      about: `no-strategy:${name}`,
      severity: 'error',
      predicate: `registers the partitioner ${name} with no strategy, so MXNet refuses the whole library. Call addStrategy.`,
    };
  for (const strategy of strategies.filter(({ selects }) => !selects))
    yield {
      about: `no-selector:${name}:${strategy.name}`,
      severity: 'warning',
      predicate: `gives the strategy ${strategy.name} of ${name} no way to select operators, so MXNet logs an error. Call setSupportedOps or setCreateSelector.`,
    };
}

function* registrationFaults({ library, file, load }: LibraryEvidence): Generator<LibraryFault> {
  for (const operator of library.operators as Operator<MxnetDetails>[])
    yield* operatorFaults(operator);
  for (const partitioner of library.partitioners) yield* partitionerFaults(partitioner);

  const required = load?.abi === undefined ? [] : supportExports(load.abi);
  const absent = required.filter((name) => !file.binary?.exports.includes(name));
  if (absent.length === 0) return;
  yield {
    about: 'support-exports',
    // With most of them absent, it was written only to be listed.
    severity: absent.length > required.length / 2 ? 'info' : 'error',
    predicate: `does not export ${absent.slice(0, 4).join(', ')}${absent.length > 4 ? ' and more' : ''}, so MXNet refuses it. Link all of lib_api.cc, with default visibility.`,
  };
}

function unknownAbi({ load }: LibraryEvidence): LibraryFault[] {
  if (load?.failure?.cause !== 'unknown-abi') return [];
  const predicate = `has MXNet extension ABI ${load.failure.version}, which no release accepts and Opvet will not call. Build it against a release's lib_api.h: ABI ${knownAbis}.`;
  return [{ about: 'unknown-abi', severity: 'error', predicate, quotesOutput: true }];
}

export const mxnetRules: RuntimeRules = {
  'abi-mismatch': unknownAbi,
  'invalid-registration': (evidence) =>
    evidence.library.status === 'loaded' ? [...registrationFaults(evidence)] : [],
};
