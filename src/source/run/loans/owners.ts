// What the methods and constructors of an owner do to the pointers into it.
import { pointerFields, pointerMembers, sharingMethods } from '../../apis/memory';
import { destructionOf } from '../../lookup/clean-up';
import { membersOf, pointerTo, type Type, unknownType, withMemory } from '../../lookup/types';
import type { ExpressionOf } from '../../syntax/syntax';
import { type Span, textOf } from '../../syntax/text';
import { nameOf } from '../../syntax/walk';
import { type Cell, read, unowned } from '../cells';
import { elementsOf, reachThrough } from '../members';
import { newUnknown, valueWith } from '../new-values';
import { type Call, refers, type Run } from '../run';
import { asInstance, type Comparable, literalOf, type Value } from '../values';
import { blockOf, endBlock, forgive, isBroken, loseBlock } from './blocks';
import { decayed, pointerInto } from './flow';
import { readThrough } from './uses';

const additions = /^(push_back|emplace_back|insert|emplace)$/;
const givesAway = /release|detach|take|leak|steal|alloc/i;

/** A pointer into `object`, if that is what its method gives in place of `result`. */
export function pointerFromMethod(
  run: Run,
  object: Cell,
  call: Call,
  result: Cell,
): Cell | undefined {
  const { name, expression } = call;
  const { memory, holding } = object.type;
  if (memory?.keeps === 'shared' && holding === 'value' && result.origin) {
    if (sharingMethods.test(name))
      return Object.assign(unowned(), result, {
        value: valueWith(read(result), { loans: read(object).loans }),
        refersTo: object.refersTo ?? object,
      });
    if (!pointerFields.test(name)) return undefined;
  }
  if (
    name === 'begin' &&
    object.type.kind === 'container' &&
    object.type.element?.memory?.keeps === 'inline' &&
    read(result).kind !== 'address'
  )
    return unowned(
      newUnknown({ loans: pointerInto(run, object, expression.span).loans, mayBeCopy: true }),
    );
  const isInSight = !!object.type.definition && !result.origin;
  const mayPoint = isInSight
    ? isBarePointer(result) && freesData(run, object.type)
    : pointerMembers.test(name) || !!result.origin;
  return mayPoint ? pointerFrom(run, object, name, expression.span) : undefined;
}

/** The same for a field that has not been written. */
export function pointerInField(
  run: Run,
  object: Cell,
  field: Cell,
  { name, span }: ExpressionOf<'member'>,
): Cell | undefined {
  const mayPoint = object.type.definition
    ? isBarePointer(field) && freesData(run, object.type)
    : !field.value && pointerFields.test(name);
  return mayPoint ? pointerFrom(run, object, name, span) : undefined;
}

function isBarePointer({ type, value }: Cell): boolean {
  return (
    type.holding === 'raw' && type.kind === 'scalar' && !value?.loans && value?.kind !== 'constant'
  );
}

/** What `object.name` or `object.name(...)` gives, if that is a pointer into the object. */
function pointerFrom(run: Run, object: Cell, name: string, span: Span): Cell | undefined {
  const value = read(object);
  const { type } = object;
  const isPointer = pointerMembers.test(name);
  // Only a string has this method, whatever the declaration says.
  const isOwn =
    object.origin === 'new' ||
    (object.storage === 'automatic' && !refers(run, object.variable?.type));
  if (name === 'c_str' && isOwn && type.holding === 'value' && !type.memory)
    object.type = withMemory(type, { keeps: 'inline', isText: true });
  if (name === 'data' && object.origin === 'new')
    object.type = withMemory(type, { keeps: 'unseen' });
  const keeps = object.type.memory?.keeps;
  const isOpaque = keeps === 'unseen' || (keeps === 'shared' && type.holding === 'value');
  if (!isPointer && !(isOpaque || type.definition)) return undefined;
  if (givesAway.test(name) || (name === 'get' && hasIdentity(value))) return undefined;
  if (type.definition && (type.holding !== 'value' || !ownsWhatItGives(run, type)))
    return undefined;
  if (name !== 'get' && type.holding !== 'value' && !(type.element && isOwner(type.element)))
    return undefined;
  if (value.mayBeCopy && object.storage !== 'temporary') return undefined;
  if (!keeps && !value.loans && type.kind !== 'container') return undefined;
  const pointer = pointerInto(run, object, span);
  if (!keeps && name === 'c_str') pointer.loans = undefined;
  if (isPointer) return unowned(pointer, pointerTo(type.element ?? unknownType, 'raw'));
  return unowned(Object.assign(pointer, { key: `${name}(${value.key})`, mayBeCopy: true }));
}

function isOwner({ memory }: Type): boolean {
  return !!memory && memory.keeps !== 'view' && memory.keeps !== 'shared';
}

function hasIdentity(value: Value): boolean {
  const { resource, definition, fields } = asInstance(value) ?? {};
  return !!(resource ?? definition ?? fields) || value.kind === 'lambda' || value.kind === 'symbol';
}

/** A class of the project owns its data if it frees it, or has no member that points elsewhere. */
function ownsWhatItGives(run: Run, type: Type): boolean {
  const members = type.definition ? membersOf(run.program, type.definition) : [];
  return (
    freesData(run, type) || (members.length > 0 && members.every((each) => isOwner(each.type)))
  );
}

/** Whether a class's destructor frees memory, with no flag or count that says when. */
function freesData({ program }: Run, { definition }: Type): boolean {
  const words = (definition ? destructionOf(program, definition) : []).flatMap((each) => [
    ...each.words,
  ]);
  return (
    words.some((word) => /^delete$|free$/i.test(word)) &&
    !words.some((word) => /own|ref|count|extern|shar/i.test(word))
  );
}

/** Before a method is called: what it does to the data that the object has now. */
export function noteChange(run: Run, object: Cell, call: Call): void {
  const { name, expression } = call;
  const [cell, { memory, kind }] = [object.refersTo ?? object, object.type];
  const container = reachThrough(object);
  if (/^(erase|pop|pop_back|pop_front|assign|swap)$/.test(name)) forgive(elementsOf(object));
  if (name === 'resize' && literalOf(read(call.arguments[0] ?? unowned())) === 0)
    forgive(elementsOf(object));
  // Code that adds only while a container is short does not leave the element of an earlier round.
  if (
    container &&
    additions.test(name) &&
    run.guesses.some((guess) => guess.includes(`(${container.key})`))
  )
    forgive(elementsOf(object), isBroken);
  if (!memory || !container) return;
  const holdsOwners = kind === 'container' && object.type.element?.memory?.keeps !== 'inline';
  if (name === 'release' && memory.keeps === 'shared')
    endBlock(run, cell, expression.span, 'freed');
  else if (name === 'reset' && object.type.holding !== 'value')
    endBlock(run, cell, expression.span, 'freed');
  else if (givesAway.test(name) || (holdsOwners && name === 'begin')) loseBlock(cell);
  if (!memory.relocates) return;
  if (cell.block && !cell.partOf?.elements && outgrows(run, object, call))
    grow(run, cell, expression.span);
  if (/^(reserve|clear|pop_back|erase)$/.test(name)) container.hasRoom = true;
  if (name === 'resize' && call.arguments[0]) container.length = read(call.arguments[0]);
}

function outgrows(run: Run, object: Cell, { name, expression, arguments: [size] }: Call): boolean {
  const { hasRoom, length, key } = asInstance(read(object)) ?? {};
  const { callee } = expression;
  const written = nameOf(callee.kind === 'member' ? callee.object : undefined);
  // What lasts from call to call may have been given room in another function.
  const texts = [run.frame.definition.unit.code, object.variable?.span.source.text ?? ''];
  const reserves = new RegExp(`\\b${written}\\s*(\\.|->)\\s*(reserve|clear)\\b`);
  if (hasRoom || (object.storage !== 'automatic' && texts.some((text) => reserves.test(text))))
    return false;
  if (additions.test(name)) return true;
  if (!size || !/^(resize|reserve|assign)$/.test(name)) return false;
  const [before, after] = [length && literalOf(length), literalOf(read(size))];
  if (typeof before === 'number' && typeof after === 'number') return after > before;
  const sum = read(size).key;
  const isFromLength = [`size(${key ?? ''})`, length?.key].some(
    (part) => part && part !== sum && sum.includes(part),
  );
  return isFromLength && /[+*]/.test(sum) && !/[-/]/.test(sum);
}

/** The vector's buffer is given up, with what lies in it. What its elements point to stays. */
function grow(run: Run, vector: Cell, span: Span): void {
  const [old, elements] = [blockOf(vector), elementsOf(vector)];
  if (!vector.type.element?.memory || vector.type.element.memory.keeps !== 'inline') return;
  endBlock(run, vector, span, 'grown');
  for (const element of elements) if (element.block?.parent === old) element.block = undefined;
}

/** An owner that is built from `values` is a mere view if one of them is a pointer to data. */
export function noteConstruction(run: Run, made: Cell, values: Cell[], span: Span): void {
  const { memory, kind, definition } = made.type;
  const [instance, [first]] = [asInstance(made.value), values];
  if (!memory || !instance || !first || definition) return;
  if (memory.relocates && values.length <= 2 && !textOf(span).startsWith('{'))
    instance.length = read(first);
  const pointers = values.map((cell) => decayed(run, cell, span)).filter(({ loans }) => loans);
  if (memory.isText) readThrough(run, first.value, span);
  if (kind === 'container' || memory.keeps === 'heap' || memory.keeps === 'inline') return;
  const mayPoint = (cell: Cell, index: number) =>
    cell.type.holding === 'raw' ||
    read(cell).kind === 'address' ||
    /^(shared|view)$/.test(cell.type.memory?.keeps ?? '') ||
    (memory.keeps === 'shared' &&
      (values.length === 1 || (index > 1 && cell.type === unknownType)) &&
      !(read(cell) as Comparable).symbolic);
  const data = pointers.filter(({ mayBeCopy }) => !mayBeCopy);
  if (data.length > 0 || values.some(mayPoint)) made.block = { lost: true };
  if (memory.keeps === 'unseen') for (const each of data) readThrough(run, each, span);
  else if (data[0]) instance.loans = data[0].loans;
}
