import type { Guard } from '../syntax/syntax';
import { countUpTo } from '../syntax/text';
import { blank, type Stretch } from './mask';

export interface Directive {
  name: string;
  /** Where the text after the name starts. */
  rest: number;
  start: number;
  end: number;
}

interface Branch {
  /** A condition and the value that it needs; or, when that is plain to see, whether it holds. */
  test: Guard[number] | boolean;
  start: number;
  end: number;
  groups: Branch[][];
}

export interface Preprocessed {
  parsable: string;
  guardAt: (offset: number) => Guard;
  /** The `#define` lines, but for those in branches that are never compiled. */
  defines: Directive[];
  /** Each branch that is blanked though it may be compiled, and the one that stays. */
  passedOver: [branch: Stretch, twin: Stretch][];
}

/**
 * Blanks the directives. Branches that hold whole statements all stay, each under its guard.
 * Of branches that split a statement only the first stays, as the others would not parse beside it.
 */
export function preprocess(code: string): Preprocessed {
  const directives = Array.from(
    code.matchAll(/^([ \t]*#[ \t]*(\w*))(?:[^\\\n]+|\\\r?\n|\\)*/gm),
    ({ 0: line, 1: head = '', 2: name = '', index }): Directive => ({
      name,
      rest: index + head.length,
      start: index,
      end: index + line.length,
    }),
  );
  const bare = blank(
    code,
    directives.map(({ start, end }) => [start, end]),
  );
  const dropped: Stretch[] = [];
  const passedOver: Preprocessed['passedOver'] = [];
  const starts: number[] = [];
  const guards: Guard[] = [];

  function visit(branch: Branch, guard: Guard): void {
    starts.push(branch.start);
    guards.push(guard);
    for (const group of branch.groups) {
      const live = liveBranches(group);
      const sideBySide = live.every((each) => holdsWholeStatements(bare, each));
      const [first, ...others] = live.map(({ start, end }): Stretch => [start, end]);
      if (first && !sideBySide) for (const other of others) passedOver.push([other, first]);
      let earlierFailed = guard;
      for (const each of group) {
        const { test } = each;
        if (!live.includes(each) || (!sideBySide && each !== live[0])) {
          dropped.push([each.start, each.end]);
        } else if (!sideBySide || typeof test === 'boolean') {
          visit(each, earlierFailed);
        } else {
          visit(each, [...earlierFailed, test]);
          earlierFailed = [...earlierFailed, [test[0], !test[1]]];
        }
        starts.push(each.end);
        guards.push(guard);
      }
    }
  }

  visit(nestBranches(code, directives), []);
  const isDropped = (at: number) => dropped.some(([start, end]) => start <= at && at < end);
  return {
    parsable: blank(bare, dropped),
    guardAt: (offset) => guards[countUpTo(starts, offset) - 1] ?? [],
    defines: directives.filter(({ name, rest }) => name === 'define' && !isDropped(rest)),
    passedOver,
  };
}

function nestBranches(code: string, directives: Directive[]): Branch {
  const whole: Branch = { test: true, start: 0, end: code.length, groups: [] };
  const open = [whole];
  for (const { name, rest, start, end } of directives) {
    const [opens, continues] = [/^if(n?def)?$/.test(name), /^el(se|if(n?def)?)$/.test(name)];
    if (continues || name === 'endif') {
      const finished = open.length > 1 ? open.pop() : undefined;
      if (!finished) continue;
      finished.end = start;
    }
    if (!opens && !continues) continue;
    const { groups } = open.at(-1) ?? whole;
    const test = name === 'else' || readTest(name, code.slice(rest, end));
    const branch: Branch = { test, start: end, end: code.length, groups: [] };
    if (opens) groups.push([]);
    groups.at(-1)?.push(branch);
    open.push(branch);
  }
  return whole;
}

/** Gives `#ifdef A`, `#if defined(A)` and `#if A` one spelling, so that they go together. */
function readTest(directive: string, text: string): Branch['test'] {
  const bare = text.replace(/\bdefined\b|[\s\\]/g, '');
  const [, not, name] = /^\(?(!?)\(*(\w+)\)*$/.exec(bare) ?? [];
  if (name === undefined) return [bare, true];
  const value = directive.endsWith('ndef') === (not === '!');
  if (/^(0|false)$/.test(name)) return !value;
  if (/^(1|true|__cplusplus)$/.test(name)) return value;
  // No compiler defines a misspelling of __cplusplus.
  if (/^_*c_?p(lus|uls)_?(p(lus|uls))?_*$/i.test(name)) return !value;
  return [name, value];
}

function liveBranches(group: Branch[]): Branch[] {
  const certain = group.findIndex(({ test }) => test === true);
  return group.slice(0, certain < 0 ? undefined : certain + 1).filter(({ test }) => test !== false);
}

function holdsWholeStatements(code: string, { start, end }: Branch): boolean {
  const text = code.slice(start, end).trim();
  if (text === '') return true;
  let before = start - 1;
  while (before >= 0 && code.charCodeAt(before) <= 32) before--;
  const count = (character: string) => text.split(character).length;
  return (
    !/[(,=]/.test(code.charAt(before)) &&
    !/^else\b/.test(text) &&
    /[;}:]$|\b[A-Z_]{4,}(\([^()]*\))?$/.test(text.slice(-200)) &&
    count('{') === count('}') &&
    count('(') === count(')')
  );
}
