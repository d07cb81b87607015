import type { MemberOrder } from '../../data/source-facts';
import { memberNeeds } from '../apis/onnxruntime';
import { hasAny, longLivedClasses, traitsOf } from '../apis/queries';
import type { MemberNeed } from '../apis/rows';
import { destructionOf, empties } from '../lookup/clean-up';
import type { Program } from '../lookup/program';
import { type Member, membersOf, ownedBy } from '../lookup/types';
import { valuesGiven } from '../lookup/uses';
import type {
  ClassDefinition,
  Expression,
  FunctionDefinition,
  Guard,
  Unit,
} from '../syntax/syntax';
import { locate } from '../syntax/text';
import { expressionsIn, nameOf, withParts } from '../syntax/walk';
import { reorder } from './member-order-fix';

/** Members die in reverse order, so each must be declared after the one that it needs. */
export function memberOrderFacts(program: Program, unit: Unit): MemberOrder[] {
  if (!program.usesRuntime(unit)) return [];
  return unit.classes.flatMap((definition) => {
    const members = membersOf(program, definition);
    return memberNeeds.flatMap((row) => misorder(program, definition, members, row));
  });
}

function misorder(
  program: Program,
  definition: ClassDefinition,
  members: readonly Member[],
  row: MemberNeed,
): MemberOrder[] {
  const owning = (wanted: string) => members.filter(({ type }) => ownedBy(type)?.kind === wanted);
  const { longLived } = traitsOf(row.dependent);
  const nested = longLived ? members.filter((each) => holdsOnlyDependent(program, each, row)) : [];
  for (const dependent of [...owning(row.dependent), ...nested]) {
    const needed = owning(row.needed).find(({ field }) =>
      areCompatible(field.guard, dependent.field.guard),
    );
    if (needed?.owner !== definition || members.indexOf(needed) < members.indexOf(dependent))
      continue;
    const { name } = dependent.field;
    if (destructionOf(program, definition).some((each) => empties(program, each, name))) continue;
    if (isBorrowed(program, dependent, needed) || isSharedWithOthers(program, needed)) continue;
    if (longLived && isMadeFromAnother(program, dependent, needed)) continue;
    const isNested = nested.includes(dependent);
    if (isNested && !isLeftHolding(program, definition, name, needed.field.name)) continue;
    const inBase = dependent.owner !== definition;
    return [
      {
        kind: 'member-order',
        location: locate((inBase ? needed : dependent).field.span),
        className: definition.name.startsWith('@') ? 'this struct' : definition.name,
        dependent: row.dependent,
        dependentName: name,
        isNested,
        inBase,
        neededName: needed.field.name,
        otherAt: locate((inBase ? dependent : needed).field.span),
        fixes: inBase ? [] : reorder(program, dependent, needed, row),
      },
    ];
  }
  return [];
}

/** What is shared and long-lived, and used but never made by the class, has its needs met elsewhere. */
function isBorrowed(program: Program, { type, field, owner }: Member, needed: Member): boolean {
  if (type.holding !== 'shared' || !traitsOf(type.kind).longLived) return false;
  const users = program.methods(owner).filter(({ words }) => words.has(field.name));
  // `other->name` is another object's member of the same name.
  const ownMember = new RegExp(`(?<![\\w.>])(this->)?${needed.field.name}\\b`);
  const mayMake = ({ words, unit, head, body }: FunctionDefinition) =>
    hasAny(words, longLivedClasses) || ownMember.test(unit.code.slice(head.start, body.end));
  return users.length > 0 && !users.some(mayMake);
}

/** A method fills the member anew, and none touches the needed member. */
function isMadeFromAnother(program: Program, { field }: Member, needed: Member): boolean {
  const methods = program.methods(needed.owner);
  return (
    methods.some(({ words }) => words.has(field.name) && hasAny(words, longLivedClasses)) &&
    !methods.some(({ words }) => words.has(needed.field.name))
  );
}

/** A shared pointer that is only ever copied from elsewhere is not the last to let go. */
function isSharedWithOthers(program: Program, { type, field, owner }: Member): boolean {
  if (type.holding !== 'shared') return false;
  const given = program
    .methods(owner)
    .flatMap((method) => valuesGiven(program, method, field.name));
  const isNull = (value: Expression) =>
    withParts(value).every(({ kind }) => kind === 'constant' || kind === 'list');
  const values = [field.initial ?? [], given].flat().filter((value) => !isNull(value));
  const makes = (part: Expression) =>
    part.kind === 'construct' || /^make_(shared|unique)$/.test(nameOf(part));
  return values.length > 0 && !values.flatMap(withParts).some(makes);
}

/** An object that owns the dependent, and keeps no hold on what that needs. */
function holdsOnlyDependent(program: Program, { type }: Member, row: MemberNeed): boolean {
  const definition = ownedBy(type)?.definition;
  const kinds = definition
    ? membersOf(program, definition).map((each) => ownedBy(each.type)?.kind)
    : [];
  return kinds.includes(row.dependent) && !kinds.includes(row.needed);
}

/** Whether a method hands the needed member to a member object, which the destructor then leaves alone. */
function isLeftHolding(
  program: Program,
  owner: ClassDefinition,
  holder: string,
  needed: string,
): boolean {
  if (destructionOf(program, owner).some(({ words }) => words.has(holder))) return false;
  const mentions = (expression: Expression, name: string) =>
    withParts(expression).some((part) => nameOf(part) === name);
  const handsOver = (each: Expression) =>
    each.kind === 'call' &&
    mentions(each.callee, holder) &&
    each.arguments.some((value) => mentions(value, needed));
  return program
    .methods(owner)
    .filter(({ words }) => words.has(holder) && words.has(needed))
    .some(
      (method) =>
        valuesGiven(program, method, holder).some((value) => mentions(value, needed)) ||
        expressionsIn(program.bodyOf(method)).some(handsOver),
    );
}

function areCompatible(first: Guard, second: Guard): boolean {
  return first.every(([condition, value]) =>
    second.every(([other, its]) => other !== condition || its === value),
  );
}
