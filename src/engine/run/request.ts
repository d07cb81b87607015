// From what the user wrote to what a runtime is asked.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { OperatorSubject, RunRequest } from '../../data/run';
import type { LoadSettings } from '../../data/settings';
import { attributeValues, textOfAttribute } from './attribute-values';
import { findOverloads } from './find-operator';
import { countRange, fitInputs, rangeText } from './overloads';
import { operatorWords, runCommand, typedPath } from './repeat';

export interface OperatorRequest extends RunRequest {
  subject: OperatorSubject;
}

export interface AskedCase extends Case {
  /** Its inputs are from the command line, even if the rest is from a file. */
  hasTypedInputs?: boolean;
}

const mostOutputs = 1000;

function outputCountOf(operator: Operator, { outputs, expect = [] }: Case): number {
  const parameters = operator.outputs ?? [];
  const [least, most] = countRange(parameters);
  const usual = most === Infinity ? Math.max(least, parameters.length, expect.length) : most;
  const count = outputs ?? usual;
  const gives = `${qualifiedName(operator)} gives ${rangeText([least, most], 'output')}`;
  if (count < Math.max(least, 1) || count > most) throw new InputError(`${gives}, not ${count}.`);
  if (count > mostOutputs) throw new InputError(`Opvet asks for at most ${mostOutputs} outputs.`);
  if (expect.length > count) {
    const limit = outputs === undefined ? gives : `The number of outputs is ${count}`;
    throw new InputError(`${limit}, and ${expect.length} are expected.`);
  }
  return count;
}

const inputText = (spec: Case['inputs'][number]) =>
  typeof spec === 'string' ? spec : JSON.stringify(spec);

/** The words that name a case on the command line, all but its inputs. */
function caseWords(given: Case, subject: OperatorSubject, settings: LoadSettings): string[] {
  const { location, name, attributes = {} } = given;
  if (location) return ['--cases', typedPath(location.path, settings), '--case', name];
  const texts = Object.entries(attributes).map(([key, value]): [string, string] => [
    key,
    textOfAttribute(value),
  ]);
  return operatorWords(subject.operator, texts, subject.outputCount);
}

/** Reads a case and holds it against its operator. Throws an InputError for a mistake in it. */
export function requestOf(
  given: AskedCase,
  operators: Operator[],
  library: string,
  settings: LoadSettings = {},
): OperatorRequest {
  const { operator, inputs } = fitInputs(findOverloads(given.operator, operators), given);
  const subject = {
    operator,
    attributes: attributeValues(operator, given),
    outputCount: outputCountOf(operator, given),
  };
  const repeat = {
    command: runCommand([library], settings, caseWords(given, subject, settings)),
    inputs: given.location && !given.hasTypedInputs ? undefined : given.inputs.map(inputText),
  };
  return { subject, inputs, isGuessed: false, repeat };
}
