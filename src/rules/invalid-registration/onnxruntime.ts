// What ONNX Runtime accepts at registration, and refuses as it makes a session.
import { isOrtOperator } from '../../data/library';
import type { Library, OrtOperator } from '../../data/library';
import type { Fault } from './rejected-later';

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

function* nullFunctionFaults({ name, apiVersion, lacks = [] }: OrtOperator): Generator<Fault> {
  if (lacks.length === 0) return;
  const when =
    lacks.join() === 'KernelDestroy'
      ? 'releases a session that uses the operator'
      : 'makes a session from any model';
  const them = lacks.length > 1 ? 'them' : 'it';
  yield [
    'error',
    `leaves ${lacks.join(', ')} NULL in ${name}, an operator of version ${apiVersion}. ONNX Runtime calls ${them} all the same, and crashes as it ${when}. Fill ${them} in.`,
  ];
}

export function* ortFaults({ domains, operators }: Library): Generator<Fault> {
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
    yield* nullFunctionFaults(operator);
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
