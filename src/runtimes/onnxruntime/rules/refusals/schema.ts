// What the runtime refuses in an operator's arguments and opsets.
import type { LibraryFault } from '../../../../data/finding';
import { customOpFields } from '../../abi';
import { mayDeclare } from '../../element-support';
import { lastCustomOpset } from '../../model/built-ins';
import type { Overloads } from '../../model/node-fit';
import type { OrtOperator } from '../../operator';
import { atLoad, comparesFirstOverload, refusal, sides } from './refusal';

/** From this API on, shape inference may give an output its type, and an untyped output is not counted as an input. */
const infersTypes = 22;

export function* typeFaults(operator: OrtOperator, api: number): Generator<LibraryFault> {
  const { name, details } = operator;
  for (const { side, list } of sides)
    for (const { type } of operator[list]) {
      if (mayDeclare(type, api)) continue;
      const fault = refusal(
        `element-type:${name}:${type}`,
        `gives ${name} an ${side} of element type ${type}, which a custom operator cannot have. ${atLoad} Use another type.`,
      );
      // It may be built for a release that is later than any that Opvet knows.
      const isLater =
        Number(type) > 0 && mayDeclare(type, details.apiVersion) && api < details.apiVersion;
      yield isLater ? { ...fault, severity: 'warning' } : fault;
    }
}

/** The schema has such an argument as required, and the operator then contradicts it. */
function* unheededFaults({ name, details }: OrtOperator): Generator<LibraryFault> {
  const { apiVersion, claimedArities } = details;
  const fault = (what: string, since: number) =>
    refusal(
      `too-old-for:${name}:${what}`,
      `gives ${name} ${what}, which needs version ${since}, and the operator has version ${apiVersion}. ${atLoad} Set its version to ORT_API_VERSION.`,
    );
  const optionalSince = customOpFields.GetOutputCharacteristic.since;
  if (apiVersion < optionalSince && claimedArities?.outputs.includes('optional'))
    yield fault('an optional output', optionalSince);
  for (const { side, list } of sides)
    if (claimedArities?.[list].includes('variadic'))
      yield fault(`a variadic ${side}`, customOpFields.GetVariadicInputMinArity.since);
}

function* untypedOutputFaults(overloads: Overloads, api: number): Generator<LibraryFault> {
  const [first] = overloads;
  const { name, inputs, outputs, details } = first;
  if (details.infersShapes && api >= infersTypes) return;
  const makers = api >= comparesFirstOverload ? overloads : [first];
  const isUntyped = (list: 'inputs' | 'outputs', index: number) =>
    makers.some((each) => each[list][index]?.type === 'any');
  const untyped = inputs.filter((_, index) => isUntyped('inputs', index)).length;
  const countsOutputs = api >= comparesFirstOverload && api < infersTypes;
  let counted = untyped;
  for (const [index, { type, arity }] of outputs.entries()) {
    const isRequired = (details.claimedArities?.outputs[index] ?? arity) === 'required';
    if (type === 'any' && isRequired && counted !== 1) {
      const beside =
        untyped === 1
          ? 'after another such output'
          : `and ${untyped || 'no'} such inputs where it needs exactly one to take the type from`;
      yield refusal(
        `untyped-output:${name}`,
        `gives ${name} an output of undefined type, ${beside}. ${atLoad} Give the output a type.`,
      );
      return;
    }
    if (countsOutputs && isUntyped('outputs', index)) counted++;
  }
}

/** The first overload of a name gives the schema its form. */
export function* schemaFaults(overloads: Overloads, api: number): Generator<LibraryFault> {
  const [first] = overloads;
  const { name, details } = first;
  for (const { side, list } of sides)
    if (first[list].slice(0, -1).some(({ arity }) => arity === 'variadic'))
      yield refusal(
        `early-variadic-${side}:${name}`,
        `gives ${name} a variadic ${side} that is not its last. ${atLoad} Move it to the end.`,
      );
  if (api >= comparesFirstOverload) yield* unheededFaults(first);
  yield* untypedOutputFaults(overloads, api);
  if (details.opset.start > lastCustomOpset && api >= customOpFields.GetStartVersion.since)
    yield refusal(
      `late-start:${name}`,
      `starts ${name} at opset ${details.opset.start}, and a custom domain ends at ${lastCustomOpset}. ${atLoad} Return a lower number from GetStartVersion.`,
    );
}
