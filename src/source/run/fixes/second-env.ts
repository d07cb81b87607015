// Fixes for an Env that is made while another lives.
import type { Fix } from '../../../data/finding';
import { resourceByClass } from '../../apis/queries';
import type { Program } from '../../lookup/program';
import { membersOf } from '../../lookup/types';
import { localsOf, mayReplace, standsAlone, usesOf } from '../../lookup/uses';
import { remove, replace } from '../../syntax/edits';
import { type FunctionDefinition, isGlobal, type Variable } from '../../syntax/syntax';
import { contains, textOf } from '../../syntax/text';
import { nameOf, statementsIn } from '../../syntax/walk';
import { type Site, siteApart, siteOf } from '../events';
import type { Env } from '../values';
import { actIn, assignmentIn, isHeldByLabel, isPure, siblingsOf } from './statements';

export function overlapFixes(program: Program, earlier: Env, later: Env, isLost: boolean): Fix[] {
  // A logger or thread pools belong on the first create, and dropping them would hide that.
  if (Object.keys(later.asks).some((setting) => setting !== 'log level')) return [];
  const site = siteOf(later.created);
  if (!later.byHand) return shareFirst(program, earlier, later, site);
  // A helper that makes the Env may do more than that, and have other callers.
  if (!isLost || later.replaced !== earlier || siteApart(later.created, earlier.created) !== site)
    return [];
  return removeCreate(program, site, siteApart(earlier.created, later.created));
}

function removeCreate(program: Program, site: Site, earlier: Site): Fix[] {
  const { statement } = site;
  if (statement?.kind !== 'expression' || !siblingsOf(site).includes(statement)) return [];
  const stored = assignmentIn(statement);
  if (!actIn(stored?.right ?? statement.expression, site) || isHeldByLabel(site, statement))
    return [];
  if (stored && !keepsStatus(program, site, earlier, nameOf(stored.left))) return [];
  return [{ title: 'Remove the extra create', edits: [remove(statement.span)] }];
}

/** Whether the variable still has the earlier create's status, for later tests to read. */
function keepsStatus(program: Program, site: Site, earlier: Site, status: string): boolean {
  const siblings = siblingsOf(site);
  const before = siblings[siblings.findIndex((each) => each === site.statement) - 1];
  const { left, right } = assignmentIn(earlier.statement) ?? {};
  if (!before || !right || left?.kind !== 'name' || left.name !== status) return false;
  if (!contains(before.span, earlier.span) || !contains(earlier.span, right.span)) return false;
  const writes = statementsIn(before).flatMap((each) => assignmentIn(each)?.left.span ?? []);
  return usesOf(program, site.definition.unit, before.span, status).every((use) =>
    writes.some((span) => contains(span, use)),
  );
}

/** Turns a local Env into a reference to the first, which is what the runtime gives it anyway. */
function shareFirst(program: Program, earlier: Env, later: Env, { definition }: Site): Fix[] {
  const [first, second] = [plainVariable(earlier), plainVariable(later)];
  const { unit, body, form } = definition;
  if (!first || second?.storage !== 'automatic' || form === 'macro') return [];
  if (!contains(body, second.span) || !standsAlone(unit, second)) return [];
  if (!isInSight(program, definition, first, second)) return [];
  const { initial, declaration, span } = second;
  if (!(initial?.kind === 'call' ? initial.arguments : [initial]).every(isPure)) return [];
  const isReplaced = ({ name, span: declared }: Variable, within = body) =>
    usesOf(program, unit, within, name).some(
      (use) => ![declared, span].some((each) => contains(each, use)) && mayReplace(unit, use),
    );
  const wholeFile = { ...body, start: 0, end: unit.code.length };
  if (isReplaced(second) || isReplaced(first, isGlobal(first) ? wholeFile : body)) return [];
  if (isConst(first) && !isConst(second)) return [];
  const type = textOf({ ...declaration, end: span.start }).trimEnd();
  const edit =
    first.name === second.name
      ? remove(declaration)
      : replace(declaration, `${type}& ${second.name} = ${first.name};`);
  return [{ title: `Use '${first.name}' in place of a second Env`, edits: [edit] }];
}

/** The variable that is the Env itself, and was declared with it. */
function plainVariable({ home, byHand, created }: Env): Variable | undefined {
  const variable = home?.variable;
  if (byHand || !variable || !contains(variable.declaration, siteOf(created).span))
    return undefined;
  const { type, initial } = variable;
  const written =
    type.name === 'auto' && initial?.kind === 'call' ? nameOf(initial.callee) : type.name;
  const isPlain = type.pointers === 0 && !type.reference && !type.array;
  return isPlain && resourceByClass.get(written) === 'env' ? variable : undefined;
}

/** Whether the first variable's name stands for it where the second is declared. */
function isInSight(
  program: Program,
  definition: FunctionDefinition,
  first: Variable,
  second: Variable,
): boolean {
  const rivals = localsOf(program, definition).filter(({ name }) => name === first.name);
  if (rivals.some((each) => each !== first && each !== second)) return false;
  if (first.span.source !== second.span.source || first.span.start > second.span.start)
    return false;
  const guards = definition.unit.guardAt(second.span.start).map(String);
  if (!definition.unit.guardAt(first.span.start).every((each) => guards.includes(String(each))))
    return false;
  if (isGlobal(first)) {
    const owner = program.classOf(definition);
    const members = owner ? membersOf(program, owner) : [];
    const isAround = first.scope.every((name, index) => definition.scope[index] === name);
    return isAround && !members.some(({ field }) => field.name === first.name);
  }
  const block = statementsIn(program.bodyOf(definition)).findLast(
    ({ kind, span }) => kind === 'block' && contains(span, first.declaration),
  );
  return !!block && contains(block.span, second.span);
}

function isConst({ declaration, span }: Variable): boolean {
  return /\bconst\b/.test(textOf({ ...declaration, end: span.start }));
}
