// Registrations that go through, and that the host then refuses.
import { isOrtOperator } from '../../model/library';
import type { Library, MxnetOperator, OrtOperator } from '../../model/library';
import type { LibraryEvidence } from '../../model/library-evidence';
import type { Severity } from '../../model/finding';
import { devices, supportExports } from '../../runtimes/mxnet/abi';
import { aboutLibrary } from '../verdicts/about-library';
import type { Verdict } from '../rule';

type Fault = [severity: Severity, predicate: string];

const mostFaults = 50;
const atLoad = 'ONNX Runtime accepts that now, and then fails to load any model.';

/** The first overload of a name makes the schema, and the rest only have to agree with it. */
function* operatorFaults({ name, inputs, outputs, infersShapes }: OrtOperator): Generator<Fault> {
  for (const [side, list] of Object.entries({ input: inputs, output: outputs })) {
    if (list.slice(0, -1).some(({ arity }) => arity === 'variadic')) {
      yield [
        'error',
        `gives ${name} a variadic ${side} that is not its last. ${atLoad} Move it to the end.`,
      ];
    }
  }
  const untyped = inputs.filter(({ type }) => type === 'any').length;
  if (
    untyped !== 1 &&
    !infersShapes &&
    outputs.some(({ type, arity }) => type === 'any' && arity === 'required')
  ) {
    yield [
      'error',
      `gives ${name} an output of undefined type, and ${untyped || 'no'} such inputs where it needs exactly one to take the type from. ${atLoad} Give the output a type.`,
    ];
  }
}

function* ortFaults({ domains, operators }: Library): Generator<Fault> {
  const names = new Set<string>();
  for (const domain of domains) {
    if (names.has(domain))
      yield ['error', `adds two domains named "${domain}". ${atLoad} Put its operators in one.`];
    names.add(domain);
  }

  const firsts = new Map<string, OrtOperator>();
  for (const operator of operators.filter(isOrtOperator)) {
    const key = `${operator.domain}\0${operator.name}`;
    const first = firsts.get(key) ?? operator;
    firsts.set(key, first);
    if (first === operator) yield* operatorFaults(operator);
    for (const side of ['inputs', 'outputs'] as const) {
      const counts = [first, operator].map((each) => each[side].length);
      if (counts[0] !== counts[1])
        yield [
          'error',
          `registers ${operator.name} with ${counts.join(' and with ')} ${side}. ${atLoad} Make the extra ones optional in every overload.`,
        ];
      else if (first[side].some(({ arity }, index) => arity !== operator[side][index]?.arity))
        yield [
          'error',
          `registers ${operator.name} with ${side} that are required in one overload and not in another. ${atLoad} Make them agree.`,
        ];
    }
  }
}

function* mxnetOperatorFaults({
  name,
  subgraph,
  forward,
  backward,
  stateful,
  lacks = [],
}: MxnetOperator): Generator<Fault> {
  const missing = subgraph
    ? stateful.length > 0
      ? []
      : ['setCreateOpState']
    : [
        ...lacks,
        ...(forward.length + stateful.length > 0 ? [] : ['setForward or setCreateOpState']),
      ];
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

function* mxnetFaults({
  library: { operators, partitioners },
  file,
  load,
}: LibraryEvidence): Generator<Fault> {
  for (const operator of operators)
    if (!isOrtOperator(operator)) yield* mxnetOperatorFaults(operator);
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

export function rejectedLater(evidence: LibraryEvidence): Verdict[] {
  const { library } = evidence;
  if (library.status !== 'loaded') return [];
  const faults = new Map<string, Severity>();
  for (const [severity, predicate] of library.kind === 'mxnet'
    ? mxnetFaults(evidence)
    : ortFaults(library)) {
    if (faults.set(predicate, severity).size === mostFaults) break;
  }
  return [...faults].map(([predicate, severity]) => aboutLibrary(evidence, severity, predicate));
}
