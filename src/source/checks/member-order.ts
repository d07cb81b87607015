import type { Fix } from '../../model/finding';
import type { MemberOrder } from '../../model/source-facts';
import { move } from '../edits';
import type { Program } from '../program';
import type { ClassDefinition, FunctionDefinition, Guard, Unit } from '../syntax';
import { locate, textOf } from '../text';
import { type Member, membersOf, ownedBy } from '../types';
import { destructionOf, empties } from './clean-up';

const needs = { session: 'env', allocator: 'session' } as const;

/** Members die in reverse order, so each must be declared after the one that it needs. */
export function memberOrderFacts(program: Program, unit: Unit): MemberOrder[] {
  if (!program.usesRuntime(unit)) return [];
  return unit.classes.flatMap((definition) => {
    const members = membersOf(program, definition);
    return (['session', 'allocator'] as const).flatMap((kind) =>
      misorder(program, definition, members, kind),
    );
  });
}

function misorder(
  program: Program,
  definition: ClassDefinition,
  members: Member[],
  kind: keyof typeof needs,
): MemberOrder[] {
  const owning = (wanted: string) => members.filter(({ type }) => ownedBy(type)?.kind === wanted);
  for (const dependent of owning(kind)) {
    const needed = owning(needs[kind]).find(({ field }) =>
      areCompatible(field.guard, dependent.field.guard),
    );
    if (needed?.owner !== definition || members.indexOf(needed) < members.indexOf(dependent))
      continue;
    const { name } = dependent.field;
    if (destructionOf(program, definition).some((each) => empties(program, each, name))) continue;
    if (isBorrowed(program, dependent, needed)) continue;
    const inBase = dependent.owner !== definition;
    return [
      {
        kind: 'member-order',
        location: locate((inBase ? needed : dependent).field.span),
        className: definition.name.startsWith('@') ? 'this struct' : definition.name,
        dependent: kind,
        dependentName: name,
        neededName: needed.field.name,
        neededAt: locate((inBase ? dependent : needed).field.span),
        fixes: inBase ? [] : reorder(dependent, needed, kind),
      },
    ];
  }
  return [];
}

/** A shared session that the class's methods use but never make has its Env somewhere else. */
function isBorrowed(program: Program, { type, field, owner }: Member, needed: Member): boolean {
  if (type.holding !== 'shared' || type.kind !== 'session') return false;
  const users = program.methods(owner).filter(({ words }) => words.has(field.name));
  // `other->env` is another object's member of the same name.
  const ownEnv = new RegExp(`(?<![\\w.>])(this->)?${needed.field.name}\\b`);
  const mayMake = ({ words, unit, head, body }: FunctionDefinition) =>
    words.has('Session') || ownEnv.test(unit.code.slice(head.start, body.end));
  return users.length > 0 && !users.some(mayMake);
}

function reorder(
  { field: dependent }: Member,
  { field: needed }: Member,
  kind: keyof typeof needs,
): Fix[] {
  // The Env depends on no other member, and no other member depends on the allocator.
  const [moved, side, anchor] =
    kind === 'session'
      ? ([needed, 'before', dependent] as const)
      : ([dependent, 'after', needed] as const);
  if (!moved.alone || moved.guard.join() !== anchor.guard.join()) return [];
  const text =
    moved.access === anchor.access
      ? undefined
      : `${moved.access}: ${textOf(moved.declaration)} ${anchor.access}:`;
  const title = `Declare '${moved.name}' ${side} '${anchor.name}'`;
  return [{ title, edits: move(moved.declaration, side, anchor.declaration, text) }];
}

function areCompatible(first: Guard, second: Guard): boolean {
  return first.every(([condition, value]) =>
    second.every(([other, its]) => other !== condition || its === value),
  );
}
