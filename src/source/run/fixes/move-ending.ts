import type { Fix } from '../../../data/finding';
import { libraryCloses } from '../../apis/system';
import type { Program } from '../../lookup/program';
import { codeAround, localsOf, usesOf } from '../../lookup/uses';
import { move } from '../../syntax/edits';
import type { Expression, Statement } from '../../syntax/syntax';
import { contains, type Span, textOf } from '../../syntax/text';
import { expressionsIn, nameOf, statementsIn } from '../../syntax/walk';
import { type Ending, type Event, type Site, siteApart } from '../events';
import type { Run } from '../run';
import type { Instance } from '../values';
import { assignmentIn, isHeldByLabel, isPure, siblingsOf, soleStatement } from './statements';

const jumps = new Set<Statement['kind']>(['return', 'goto', 'label', 'break', 'continue', 'throw']);

/** Moves a release below that of the last thing that needs it. */
export function moveEnding(run: Run, needed: Instance, ending: Ending): Fix[] {
  const dependents = needed.outlivedBy ?? [];
  const site = siteApart(ending, dependents[0]?.ended);
  const sole = soleStatement(site);
  if (!sole || isHeldByLabel(site, sole.whole)) return [];
  const helpers = ending.trail.slice(ending.trail.indexOf(site) + 1);
  if (!helpers.every((each) => doesNothingElse(run.program, each))) return [];

  const siblings = siblingsOf(site);
  const indexOf = (event: Event | undefined) =>
    siblings.findIndex(({ span }) => event?.trail.some((each) => contains(span, each.span)));
  const first = siblings.indexOf(sole.whole);
  const others = [...run.resources].filter((each) => each !== needed);
  const madeLater = others.filter(
    (each) => each.needs?.has(needed) && indexOf(each.created) > first,
  );
  const ends = [...dependents, ...madeLater].map(({ ended }) => indexOf(ended));
  const last = Math.max(...ends);
  const anchor = siblings[last];
  // What a declaration holds ends with the block, so no statement comes after that.
  if (!anchor || ends.some((end) => end <= first || siblings[end]?.kind === 'declare')) return [];

  const operands = [...operandsOf(sole.act), ...(sole.condition ? [sole.condition] : [])];
  const next = siblings[first + 1];
  const end = next && !sole.condition && clears(next, operands) ? next : sole.whole;
  const passed = siblings.slice(siblings.indexOf(end) + 1, last + 1);
  const isPassed = (event: Event | undefined) =>
    passed.some((each) => each === siblings[indexOf(event)]);
  const stretch = { ...anchor.span, start: end.span.end };
  const isBlocked =
    [anchor, end].some(({ guard }) => guard?.join() !== sole.whole.guard?.join()) ||
    passed.flatMap(statementsIn).some(({ kind }) => jumps.has(kind)) ||
    [...(needed.needs ?? [])].some(({ ended }) => isPassed(ended)) ||
    others.some(({ resource, created }) => resource === needed.resource && isPassed(created)) ||
    operands.some((operand) => isTouched(run.program, site, operand, stretch));
  if (isBlocked) return [];
  const title = `Move the ${needed.kind === 'library' ? 'close' : 'release'} after the last release`;
  return [{ title, edits: move({ ...sole.whole.span, end: end.span.end }, 'after', anchor.span) }];
}

/** Whether the function around a site only passes the release on. */
function doesNothingElse(program: Program, { definition, span }: Site): boolean {
  return expressionsIn(program.bodyOf(definition)).every(
    (each) =>
      isPure(each) ||
      contains(span, each.span) ||
      (each.kind === 'call' && libraryCloses.has(nameOf(each.callee))),
  );
}

function operandsOf(act: Expression): Expression[] {
  if (act.kind !== 'call') return [act];
  const { callee, arguments: values } = act;
  return values.length === 0 && callee.kind === 'member' ? [callee.object] : values;
}

/** `handle = NULL;` belongs to the release above it. */
function clears(statement: Statement, operands: Expression[]): boolean {
  const { left, right } = assignmentIn(statement) ?? {};
  if (!left || right?.kind !== 'constant') return false;
  return operands.some(({ span }) => textOf(span) === textOf(left.span));
}

/** Whether a stretch uses an operand. It may use the other members of an object that holds one. */
function isTouched(program: Program, { definition }: Site, operand: Expression, stretch: Span) {
  const { unit } = definition;
  const locals = localsOf(program, definition).map(({ name }) => name);
  const code = unit.code.slice(operand.span.start, operand.span.end);
  const words = code.matchAll(/\b(?!(?:NULL|nullptr)\b)([A-Za-z_]\w*)\s*(\.|->)?(?=(\w+\s*\()?)/g);
  return [...words].some(([, name = '', holds, method]) =>
    usesOf(program, unit, stretch, name, locals.includes(name)).some(
      (use) => !holds || !!method || !/^(\.|->)/.test(codeAround(unit, use)[1]),
    ),
  );
}
