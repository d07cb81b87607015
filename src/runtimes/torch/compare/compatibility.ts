// PyTorch's rules for whether a schema still serves the callers of an earlier one.
import { readSchema, splitOutside } from './schema';
import type { Parameter } from './schema';

/** To a caller, these are plain integers and booleans. */
const canonical = (type: string) =>
  type
    .replace(/\b(SymInt|ScalarType|Layout|MemoryFormat|DeviceIndex)\b/g, 'int')
    .replace(/\bSymBool\b/g, 'bool');

const isTuple = (type: string) => /^\(.*\)$/s.test(type);
const membersOf = (tuple: string) => splitOutside(tuple.slice(1, -1), ',');

/** Whether each value of `narrow` is one of `wide`. A list may be written to, so its elements must agree exactly. */
function isSubtype(narrow: string, wide: string): boolean {
  if (narrow === wide || wide === 'Any') return true;
  if (wide.endsWith('?'))
    return narrow === 'NoneType' || isSubtype(narrow.replace(/\?$/, ''), wide.slice(0, -1));
  if (wide === 'Scalar') return ['int', 'float', 'complex'].includes(narrow);
  if (!isTuple(narrow) || !isTuple(wide)) return false;
  const [these, those] = [membersOf(narrow), membersOf(wide)];
  return (
    these.length === those.length && these.every((each, at) => isSubtype(each, those[at] ?? ''))
  );
}

const takesAll = (wide: Parameter, narrow: Parameter) =>
  wide.size === narrow.size && isSubtype(canonical(narrow.type), canonical(wide.type));

const typeText = ({ type, size }: Parameter) =>
  size ? type.replace(/\[\](\??)$/, `[${size}]$1`) : type;

function parameterBreak(before: Parameter, after: Parameter | undefined): string | undefined {
  const { name, defaultValue } = before;
  if (!after) return `the argument ${name} is gone`;
  if (after.name !== name) return `${after.name} stands where the argument ${name} did`;
  if (after.alias !== before.alias)
    return `it says otherwise of whether ${name} is changed or aliased`;
  if (after.isKeywordOnly && !before.isKeywordOnly) return `${name} must now be given by keyword`;
  if (!takesAll(after, before)) return `${name} is ${typeText(after)}, and was ${typeText(before)}`;
  if (defaultValue === undefined || after.defaultValue === defaultValue) return undefined;
  return after.defaultValue === undefined
    ? `${name} lost its default`
    : `the default of ${name} is ${after.defaultValue}, and was ${defaultValue}`;
}

function resultBreak(before: Parameter, after: Parameter, at: number): string | undefined {
  const result = `result ${at + 1}`;
  if (after.name !== before.name) return `${result} has another name`;
  if (after.alias !== before.alias) return `it says otherwise of whether ${result} is an alias`;
  return takesAll(before, after)
    ? undefined
    : `${result} is ${typeText(after)}, and was ${typeText(before)}`;
}

/** The arguments that take results come last, and new ones may go before them. */
function splitAtOutputs(parameters: Parameter[]): [Parameter[], Parameter[]] {
  const first = parameters.findIndex(
    ({ isKeywordOnly, alias }) => isKeywordOnly && alias.includes('!'),
  );
  return first < 0 ? [parameters, []] : [parameters.slice(0, first), parameters.slice(first)];
}

/** Why callers of `oldText` may fail with `newText`. Undefined if none does. */
export function whyIncompatible(oldText: string, newText: string): string | undefined {
  const [before, after] = [readSchema(oldText), readSchema(newText)];
  if (before.openEnds !== after.openEnds) return 'only one of them ends in ...';
  if (before.results.length !== after.results.length) return 'it has another number of results';
  const [hadInputs, hadOutputs] = splitAtOutputs(before.parameters);
  const [hasInputs, hasOutputs] = splitAtOutputs(after.parameters);
  return [
    ...hadInputs.map((each, at) => parameterBreak(each, after.parameters[at])),
    ...hasInputs
      .slice(hadInputs.length)
      .map(({ name, defaultValue }) =>
        defaultValue === undefined ? `the new argument ${name} has no default` : undefined,
      ),
    ...hadOutputs.map((each, at) => parameterBreak(each, hasOutputs[at])),
    ...after.results.map((each, at) => resultBreak(before.results[at] ?? each, each, at)),
  ].find(Boolean);
}
