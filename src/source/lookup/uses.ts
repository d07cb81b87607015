// Where a name is used. The search is in the text, so it also sees what no run follows.
import type { Expression, FunctionDefinition, Unit, Variable } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import { expressionsIn, nameOf, variablesIn } from '../syntax/walk';
import type { Program } from './program';

/**
 * Each word of a stretch that is `name`, or a macro that leads to it. For a name that is not
 * local, a function that leads to it counts too.
 */
export function usesOf(
  program: Program,
  { code }: Unit,
  span: Span,
  name: string,
  isLocal = true,
): Span[] {
  const leadsThere = (start: string) => {
    const reached = new Set([start]);
    for (const word of reached) {
      if (word === name) return true;
      for (const { form, words, parameters } of program.everywhere('functions', word)) {
        if (isLocal && form !== 'macro') continue;
        for (const each of words)
          if (!parameters.some((own) => own.name === each)) reached.add(each);
      }
    }
    return false;
  };
  return [...code.slice(span.start, span.end).matchAll(/\b[A-Za-z_]\w*/g)]
    .filter(([word]) => leadsThere(word))
    .map(({ 0: word, index }) => {
      const start = span.start + index;
      return { ...span, start, end: start + word.length };
    });
}

/** A function's parameters and the variables of its body. */
export function localsOf(program: Program, definition: FunctionDefinition): Variable[] {
  return [...definition.parameters, ...variablesIn(program.bodyOf(definition))];
}

/** The code that leads up to a span, and the code that follows it, with no space next to it. */
export function codeAround({ parsable }: Unit, { start, end }: Span): [string, string] {
  const reach = 400;
  return [
    parsable.slice(Math.max(0, start - reach), start).trimEnd(),
    parsable.slice(end, end + reach).trimStart(),
  ];
}

/** Whether a declaration is a statement of its own, and not in the head of a function or a loop. */
export function standsAlone(unit: Unit, { alone, declaration }: Variable): boolean {
  return alone && /[{};:]$/.test(codeAround(unit, declaration)[0]);
}

/** Whether a use may replace or empty the variable, or depends on how it is declared. */
export function mayReplace(unit: Unit, use: Span): boolean {
  const [before, after] = codeAround(unit, use);
  return (
    /\b(return|(move|swap|exchange|decltype)\s*\(([^()]*,)?)$/.test(before) ||
    /^(=(?!=)|\.\s*(release|reset|swap)\b)/.test(after)
  );
}

/** What a method initialises a member with, or assigns to it. */
export function valuesGiven(
  program: Program,
  method: FunctionDefinition,
  name: string,
): Expression[] {
  if (!method.words.has(name)) return [];
  const assigned = expressionsIn(program.bodyOf(method)).flatMap((each) =>
    each.kind === 'binary' && each.operator === '=' && nameOf(each.left) === name ? each.right : [],
  );
  return [
    ...method.initializers.flatMap(([member, value]) => (member === name ? value : [])),
    ...assigned,
  ];
}
