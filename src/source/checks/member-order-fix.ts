// Reorders two members. That changes the order in which they are built, too.
import type { Fix, TextEdit } from '../../data/finding';
import { memberNeeds } from '../apis/onnxruntime';
import { apiNamespace } from '../apis/onnxruntime-spelling';
import type { MemberNeed } from '../apis/rows';
import type { Program } from '../lookup/program';
import { type Member, memberOf, ownedBy } from '../lookup/types';
import { usesOf, valuesGiven } from '../lookup/uses';
import { move, replace } from '../syntax/edits';
import {
  type ClassDefinition,
  type Field,
  type FunctionDefinition,
  isConstructor,
} from '../syntax/syntax';
import { contains, type Span, textOf } from '../syntax/text';

export function reorder(
  program: Program,
  dependent: Member,
  needed: Member,
  row: MemberNeed,
): Fix[] {
  const { owner } = needed;
  // What needs nothing can move up. Otherwise the dependent, which nothing needs, moves down.
  const movesUp = !memberNeeds.some((other) => other.dependent === row.needed);
  const [moved, side, anchor] = movesUp
    ? ([needed.field, 'before', dependent.field] as const)
    : ([dependent.field, 'after', needed.field] as const);
  if (!moved.alone || moved.guard.join() !== anchor.guard.join()) return [];
  const { fields } = owner;
  const passed = fields
    .slice(fields.indexOf(dependent.field), fields.indexOf(needed.field) + 1)
    .filter((each) => each !== moved);
  const stretch = { ...moved.span, start: dependent.field.span.start, end: needed.field.span.end };
  const isBlocked = movesUp
    ? passed.some((each) => isMadeFrom(program, owner, moved, each)) ||
      needsTypeIn(owner, moved, stretch)
    : passed.some(
        (each) =>
          isMadeFrom(program, owner, each, moved) ||
          (each !== anchor && mayBorrow(program, owner, each)),
      );
  if (isBlocked || isFilledByPosition(program, owner)) return [];

  const order = fields.filter((each) => each !== moved).map(({ name }) => name);
  order.splice(order.indexOf(anchor.name) + Number(!movesUp), 0, moved.name);
  const edits = [
    ...move(moved.declaration, side, anchor.declaration, accessLabels(owner, moved, anchor)),
    ...program.methods(owner).flatMap((method) => sortInitializers(method, order)),
  ];
  return [{ title: `Declare '${moved.name}' ${side} '${anchor.name}'`, edits }];
}

function isMadeFrom(program: Program, owner: ClassDefinition, made: Field, from: Field): boolean {
  const uses = ({ unit }: Pick<ClassDefinition, 'unit'>, span: Span) =>
    [from.name, 'this'].some((name) => usesOf(program, unit, span, name, false).length > 0);
  return (
    (!!made.initial && uses(owner, made.initial.span)) ||
    program
      .methods(owner)
      .some((method) =>
        valuesGiven(program, method, made.name).some(({ span }) => uses(method, span)),
      )
  );
}

function needsTypeIn({ unit }: ClassDefinition, { declaration }: Field, stretch: Span): boolean {
  const words = textOf(declaration).split(/\W+/);
  return [...unit.aliases, ...unit.classes].some(
    ({ name, span }) => contains(stretch, span) && words.includes(name),
  );
}

/** One of the runtime's objects or the project's, which may hold what another member gave it. */
function mayBorrow(program: Program, owner: ClassDefinition, field: Field): boolean {
  const { type } = memberOf(program, owner, field);
  return !!ownedBy(type)?.definition || textOf(field.declaration).includes(apiNamespace);
}

/** Whether some code may list the members' values in braces, which go by their order. */
function isFilledByPosition(program: Program, owner: ClassDefinition): boolean {
  const { name, fields } = owner;
  if (fields.some(({ access }) => access !== 'public')) return false;
  if (name.startsWith('@') || program.methods(owner).some(isConstructor)) return false;
  const listed = new RegExp(
    String.raw`(?<!(?:struct|class)\s+)\b${name}\b[\s>]*(?:\w+\s*=?\s*)?\{\s*[^\s}]`,
  );
  return program
    .unitsMentioning(name)
    .some(
      ({ parsable, functions }) =>
        listed.test(parsable) ||
        functions.some(
          ({ returns, body }) =>
            returns?.name === name && /\breturn\s*\{\s*[^\s}]/.test(textOf(body)),
        ),
    );
}

/** The labels that keep each member's access, indented like the class's own. */
function accessLabels({ unit }: ClassDefinition, moved: Field, anchor: Field) {
  if (moved.access === anchor.access) return undefined;
  const before = unit.code.slice(0, Math.max(moved.span.start, anchor.span.start));
  const indent =
    [...before.matchAll(/^([ \t]*)(?:public|protected|private)\s*:/gm)].at(-1)?.[1] ?? '';
  return { above: `${indent}${moved.access}:`, below: `${indent}${anchor.access}:` };
}

/** Compilers warn of an initialiser list that is not in the order of the members. */
function sortInitializers(
  { initializers, unit, head }: FunctionDefinition,
  order: string[],
): TextEdit[] {
  if (unit.code.slice(head.start, head.end).includes('#')) return [];
  const written = initializers
    .filter(([name]) => order.includes(name))
    .map(([name, { span }]) => ({
      rank: order.indexOf(name),
      span: { ...span, start: unit.code.lastIndexOf(name, span.start - name.length) },
    }));
  const sorted = written.toSorted((left, right) => left.rank - right.rank);
  return written.flatMap((slot, index) => {
    const wanted = sorted[index] ?? slot;
    return wanted === slot ? [] : replace(slot.span, textOf(wanted.span));
  });
}
