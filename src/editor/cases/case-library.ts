// Which library a case runs on. A case names only its operator.
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Case } from '../../data/case';
import { overloadsNamed } from '../../engine';
import type { Entry } from '../libraries/entry';
import { hasFailed, stateOf } from '../libraries/library-row';

export const operatorsOf = (entry: Entry | undefined) => entry?.inspection?.library.operators ?? [];

export const hasOperator = (entry: Entry | undefined, { operator }: Pick<Case, 'operator'>) =>
  overloadsNamed(operator, operatorsOf(entry)).length > 0;

const builtAt = (entry: Entry) => statSync(entry.path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Of several, such as a debug and a release build, the one that was built last. */
export function libraryFor(given: Pick<Case, 'operator'>, entries: Entry[]): string | undefined {
  return entries
    .filter((entry) => entry.followed && hasOperator(entry, given))
    .sort((a, b) => builtAt(b) - builtAt(a))[0]?.path;
}

export function whyNoLibrary({ operator }: Pick<Case, 'operator'>, entries: Entry[]): string {
  const broken = entries.find((entry) => entry.followed && (hasFailed(entry) || entry.paused));
  const advice = broken
    ? `See ${path.basename(broken.path)} (${stateOf(broken)}) in the Operators view.`
    : 'Check the name, or load its library with Load Library….';
  return `No loaded library has the operator ${operator}. ${advice}`;
}
