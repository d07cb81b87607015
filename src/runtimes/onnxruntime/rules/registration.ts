// What ONNX Runtime accepts at registration, and refuses as it makes a session.
import type { LibraryFault } from '../../../data/finding';
import type { Library } from '../../../data/library';
import { ortOperatorsOf } from '../operator';
import type { OrtOperator } from '../operator';

const atLoad = 'ONNX Runtime accepts that now, and then fails to load any model.';

const refusal = (about: string, predicate: string): LibraryFault => ({
  about,
  severity: 'error',
  predicate,
});

/** The first overload of a name makes the schema, and the rest only have to agree with it. */
function* schemaFaults({ name, inputs, outputs, details }: OrtOperator): Generator<LibraryFault> {
  for (const [side, list] of Object.entries({ input: inputs, output: outputs })) {
    if (list.slice(0, -1).some(({ arity }) => arity === 'variadic'))
      yield refusal(
        `early-variadic-${side}:${name}`,
        `gives ${name} a variadic ${side} that is not its last. ${atLoad} Move it to the end.`,
      );
  }
  const untyped = inputs.filter(({ type }) => type === 'any').length;
  if (
    untyped !== 1 &&
    !details.infersShapes &&
    outputs.some(({ type, arity }) => type === 'any' && arity === 'required')
  )
    yield refusal(
      `untyped-output:${name}`,
      `gives ${name} an output of undefined type, and ${untyped || 'no'} such inputs where it needs exactly one to take the type from. ${atLoad} Give the output a type.`,
    );
}

function* nullFunctionFaults({ name, details }: OrtOperator): Generator<LibraryFault> {
  const { apiVersion, lacks = [] } = details;
  if (lacks.length === 0) return;
  const when =
    lacks.join() === 'KernelDestroy'
      ? 'releases a session that uses the operator'
      : 'makes a session from any model';
  const them = lacks.length > 1 ? 'them' : 'it';
  yield refusal(
    `null-function:${name}:${lacks.join()}`,
    `leaves ${lacks.join(', ')} NULL in ${name}, an operator of version ${apiVersion}. ONNX Runtime still calls ${them}, and crashes as it ${when}. Fill ${them} in.`,
  );
}

function* overloadFaults(first: OrtOperator, overload: OrtOperator): Generator<LibraryFault> {
  const { name } = overload;
  for (const side of ['inputs', 'outputs'] as const) {
    const counts = [first, overload].map((each) => each[side].length);
    if (counts[0] !== counts[1])
      yield refusal(
        `overload-${side}:${name}:${counts.join()}`,
        `registers ${name} with ${counts.join(' and with ')} ${side}. ${atLoad} Make the extra ones optional in every overload.`,
      );
    else if (first[side].some(({ arity }, index) => arity !== overload[side][index]?.arity))
      yield refusal(
        `overload-required-${side}:${name}`,
        `registers ${name} with ${side} that are required in one overload and not in another. ${atLoad} Make them agree.`,
      );
  }
}

export function* registrationFaults(library: Library): Generator<LibraryFault> {
  const names = new Set<string>();
  for (const domain of library.domains) {
    if (names.has(domain))
      yield refusal(
        `repeated-domain:${domain}`,
        `adds two domains named "${domain}". ${atLoad} Put its operators in one.`,
      );
    names.add(domain);
  }

  const firsts = new Map<string, OrtOperator>();
  for (const operator of ortOperatorsOf(library)) {
    const key = `${operator.domain}\0${operator.name}`;
    const first = firsts.get(key) ?? operator;
    firsts.set(key, first);
    yield* nullFunctionFaults(operator);
    if (first === operator) yield* schemaFaults(operator);
    else yield* overloadFaults(first, operator);
  }
}
