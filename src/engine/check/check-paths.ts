// `opvet check`: libraries, cases and models in, a report out.
import { resolve } from 'node:path';
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import type { Library } from '../../data/library';
import type { Report, SkippedFile } from '../../data/report';
import { withModel } from '../../onnx/model-file';
import type { Configuration } from '../configuration/configuration';
import { fileKind } from '../files/file-kind';
import { reportOn } from '../inspect-paths';
import { operatorNodes } from '../model/operator-nodes';
import { overloadsNamed, unknownOperator } from '../run/find-operator';
import { placeText, projectCases } from '../run/project-cases';

export interface CheckFiles {
  /** With none, the project's are used. */
  cases?: string[];
  models?: string[];
}

function refuse({ location, name }: Case, { message }: InputError): never {
  throw new InputError(`${location ? `${placeText(location)}: ` : ''}in "${name}": ${message}`);
}

/**
 * A case of an operator that no library has. `mayBelongElsewhere` says that the cases are all the
 * project's, and the libraries only some.
 */
function strayCases(cases: Case[], libraries: Library[], mayBelongElsewhere: boolean) {
  // A library that does not load may be the one that has it.
  if (libraries.some(({ status }) => status !== 'loaded')) return [];
  const operators = libraries.flatMap((library) => library.operators);
  const domains = new Set(operators.map(({ domain }) => domain));
  return cases.flatMap((given): SkippedFile[] => {
    if (overloadsNamed(given.operator, operators).length > 0) return [];
    const domain = /^(.*)::/s.exec(given.operator)?.[1];
    if (mayBelongElsewhere && domain !== undefined && !domains.has(domain)) return [];
    const error = unknownOperator(given.operator, operators);
    if (!mayBelongElsewhere || !given.location) refuse(given, error);
    const { path, line } = given.location;
    return [
      { path, reason: `The case "${given.name}" on line ${line} was not run. ${error.message}` },
    ];
  });
}

function filesWithNoCase(named: string[], cases: Case[]): SkippedFile[] {
  const used = new Set(cases.map(({ location }) => location?.path));
  return named
    .map((file) => ({ path: resolve(file), reason: 'It has no case.' }))
    .filter(({ path }) => !used.has(path));
}

async function unusedModels(models: string[], libraries: Library[], signal?: AbortSignal) {
  if (libraries.some(({ status }) => status !== 'loaded')) return [];
  const operators = libraries.flatMap((library) => library.operators);
  const reason = 'None of its nodes fits an operator of these libraries. "opvet model" tells why.';
  const unused: SkippedFile[] = [];
  for (const model of models) {
    const nodes = await operatorNodes(model, operators, signal);
    if (nodes.length === 0) unused.push({ path: resolve(model), reason });
  }
  return unused;
}

export async function checkPaths(
  paths: string[],
  configuration: Configuration,
  signal?: AbortSignal,
  { cases: named = [], models = [] }: CheckFiles = {},
): Promise<Report> {
  for (const model of models.filter((each) => fileKind(each) !== 'file'))
    throw new InputError(`There is no model file ${model}.`);
  for (const model of models) await withModel(model, () => Promise.resolve());
  const cases = await projectCases(named, configuration);
  const options = { cases, models, onMistake: refuse };
  const report = await reportOn(
    paths,
    configuration,
    signal,
    (inspector, { path, settings }, stop) =>
      inspector.check(path, settings, stop, undefined, options),
  );
  const stray = strayCases(cases, report.libraries, named.length === 0 && paths.length > 0);
  const unused = await unusedModels(models, report.libraries, signal);
  const skipped = [...report.skipped, ...stray, ...filesWithNoCase(named, cases), ...unused];
  return { ...report, skipped };
}
