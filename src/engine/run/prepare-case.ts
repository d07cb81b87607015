import type { Case } from '../../data/case';
import type { Finding } from '../../data/finding';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { RunRequest, RunResult } from '../../data/run';
import type { LoadSettings } from '../../data/settings';
import { unaskedAttribute } from '../../rules/unasked-attribute';
import { unaskedAttributes } from './attribute-values';
import { expectedOf, withExpected } from './expected';
import { suggestion } from './nearest-name';
import { parameterAt } from './overloads';
import { requestOf } from './request';
import type { OperatorRequest } from './request';

export interface PreparedRun<Request extends RunRequest = RunRequest> {
  request: Request;
  /** Adds what only the user's own text can tell, such as whether the outputs are the expected ones. */
  finish: (result: RunResult) => RunResult;
}

function attributeHints(operator: Operator, given: Case, library: string): Finding[] {
  const asked = operator.attributes?.map(({ name }) => name) ?? [];
  return unaskedAttributes(operator, given).map((name) =>
    unaskedAttribute(
      qualifiedName(operator),
      name,
      suggestion(name, asked, 'It asks for'),
      given.location ?? { path: library },
    ),
  );
}

/** For a case whose request is already made. */
export function preparedWith(
  request: OperatorRequest,
  given: Case,
  library: string,
): PreparedRun<OperatorRequest> {
  const { operator } = request.subject;
  const { expect = [], folder, tolerance, location, name } = given;
  const outputs = expect.map((spec, index) => {
    const type = parameterAt(operator.outputs, index)?.type;
    const subject = `Expected output ${index} of ${qualifiedName(operator)}`;
    return spec === null
      ? undefined
      : expectedOf(spec, folder, subject, type === 'any' ? undefined : type);
  });
  const hints = attributeHints(operator, given, library);
  const finish = (result: RunResult) =>
    withExpected(
      {
        ...result,
        case: name || undefined,
        inputsFrom: request.isGuessed ? 'guess' : 'user',
        findings: [...hints, ...result.findings],
      },
      { outputs, tolerance, location },
    );
  return { request, finish };
}

/** Reads all that a case names. Throws an InputError for a mistake in it. */
export function prepareCase(
  given: Case,
  operators: Operator[],
  library: string,
  settings?: LoadSettings,
): PreparedRun<OperatorRequest> {
  return preparedWith(requestOf(given, operators, library, settings), given, library);
}
