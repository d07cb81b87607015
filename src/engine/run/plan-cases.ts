// Which library runs which case, for the command line. A mistake in any case stops them all.
import path from 'node:path';
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import type { RunResult } from '../../data/run';
import { parseSpec } from '../../tensors/spec-syntax';
import type { Configuration } from '../configuration/configuration';
import { AttributeText } from './attribute-values';
import { overloadsNamed, unknownOperator } from './find-operator';
import { suggestion } from './nearest-name';
import { about, orNothing } from './overloads';
import { prepareCase } from './prepare-case';
import type { PreparedRun } from './prepare-case';
import { prepareGuess } from './prepare-guess';
import { placeText, projectCases } from './project-cases';
import type { AskedCase } from './request';
import type { RunAsk } from './run-ask';
import { skippedRun, whyNotRun } from './run-cases';
import type { ListedLibrary } from './run-cases';

export interface PlannedRun {
  listed: ListedLibrary;
  /** A result already, if it is skipped. */
  run: PreparedRun | RunResult;
  /** It is for a library that the user left out, so that skipping it is no failure. */
  isUnasked?: boolean;
}

/** A file that a flag names starts at the working folder, and not at the case's. */
function specOfFlag(text: string, { folder }: Case): string | null {
  if (text === 'null') return null;
  const parsed = folder === process.cwd() ? undefined : orNothing(() => parseSpec(text));
  if (parsed?.form !== 'file') return text;
  return (parsed.type ? `${parsed.type}:` : '') + path.resolve(parsed.file);
}

/** What a case expects does not hold for other inputs. */
function withFlags(given: Case, { inputs, expect, tolerance }: RunAsk): AskedCase {
  const specsOf = (texts: string[]) => texts.map((text) => specOfFlag(text, given));
  return {
    ...given,
    tolerance: { ...given.tolerance, ...tolerance },
    ...(inputs.length > 0 && { inputs: specsOf(inputs), hasTypedInputs: true }),
    ...(inputs.length + expect.length > 0 && { expect: specsOf(expect) }),
  };
}

export async function askedCases(ask: RunAsk, configuration: Configuration): Promise<Case[]> {
  const { operator, casesFiles, caseNames, outputs } = ask;
  if (operator !== undefined) {
    const texts = Object.entries(ask.attributes);
    const attributes = Object.fromEntries(
      texts.map(([name, text]) => [name, new AttributeText(text)]),
    );
    const folder = process.cwd();
    return [withFlags({ name: '', operator, attributes, inputs: [], outputs, folder }, ask)];
  }

  const cases = await projectCases(casesFiles, configuration);
  if (cases.length === 0)
    throw new InputError(
      casesFiles.length > 0
        ? `There is no case in ${casesFiles.join(', ')}.`
        : 'This project has no cases in a *.opvet.json file. Say what to run with --op NAME, --model FILE or --cases FILE.',
    );
  const names = cases.map(({ name }) => name);
  for (const name of caseNames.filter((each) => !names.includes(each)))
    throw new InputError(`There is no case "${name}". ${suggestion(name, names, 'The cases are')}`);
  return cases
    .filter(({ name }) => caseNames.length === 0 || caseNames.includes(name))
    .map((given) => withFlags(given, ask));
}

const aboutCase = <T>({ location, name }: Case, work: () => T) =>
  location ? about(`${placeText(location)}: in "${name}"`, work) : work();

function prepared(given: Case, listed: ListedLibrary): PreparedRun | RunResult {
  const { path: library, operators } = listed.evidence.library;
  const reason = whyNotRun(listed);
  if (reason !== undefined) return skippedRun(library, given, reason);
  const prepare = given.location || given.inputs.length > 0 ? prepareCase : prepareGuess;
  return aboutCase(given, () => prepare(given, operators, library, listed.load?.settings));
}

/** `mayBelongElsewhere` says that the cases are all the project's, and the libraries only some. */
export function planCases(
  cases: Case[],
  libraries: [ListedLibrary, ...ListedLibrary[]],
  mayBelongElsewhere: boolean,
): PlannedRun[] {
  const all = libraries.flatMap(({ evidence }) => evidence.library.operators);
  const unlisted = libraries.find(({ evidence }) => evidence.library.status !== 'loaded');
  const isKnown = ({ operator }: Case) => overloadsNamed(operator, all).length > 0;
  const [first] = cases;
  if (first && !unlisted && !cases.some(isKnown))
    aboutCase(first, () => {
      throw unknownOperator(first.operator, all);
    });

  return cases.flatMap((given): PlannedRun[] => {
    const owners = libraries.filter(
      ({ evidence }) => overloadsNamed(given.operator, evidence.library.operators).length > 0,
    );
    if (owners.length > 0)
      return owners.map((listed) => ({ listed, run: prepared(given, listed) }));
    // A library that does not load may be the one that has it.
    if (unlisted) return [{ listed: unlisted, run: prepared(given, unlisted) }];
    const [listed] = libraries;
    const { message } = unknownOperator(given.operator, all);
    const domain = /^(.*)::/s.exec(given.operator)?.[1];
    const isForeign = domain !== undefined && all.every((each) => each.domain !== domain);
    const run = skippedRun(listed.evidence.library.path, given, message);
    return [{ listed, run, isUnasked: mayBelongElsewhere && isForeign }];
  });
}
