// The parts of the C and C++ libraries that move ownership or end a path.
import { libraryMemory } from '../../apis/memory';
import { isResource } from '../../apis/queries';
import {
  containerOf,
  isOwning,
  isUnknown,
  pointerTo,
  resolveType,
  unknownType,
  withMemory,
} from '../../lookup/types';
import { type Cell, read, unowned } from '../cells';
import { construct, initialise, takeDeleter, temporary } from '../construction';
import { loseBlock } from '../loans/blocks';
import { moveOut } from '../loans/moves';
import { transformOne } from '../loans/transform';
import { addElement, elementsOf, elementType, someElement } from '../members';
import { addressOf, constant } from '../new-values';
import { disown, drop, handOver, handOverTasks, store } from '../ownership';
import { type Call, PathEnded, type Run } from '../run';
import { literalOf, roleOf } from '../values';

export const endsProcess = /^(exit|_exit|_Exit|abort|terminate|quick_exit|longjmp)$/;

const makers = new Map<string, 'unique' | 'shared'>([
  ['make_unique', 'unique'],
  ['make_optional', 'unique'],
  ['make_shared', 'shared'],
]);

export function callStandard(run: Run, call: Call): Cell | undefined {
  const { name, expression, arguments: values } = call;
  const { span, callee } = expression;
  const [first, second] = values;
  const holding = makers.get(name);
  if (endsProcess.test(name)) throw new PathEnded();
  if (holding) {
    const [written] = callee.kind === 'name' ? callee.typeArguments : [];
    if (!written) return first;
    const element = resolveType(run.program, written, run.frame.definition);
    const cell = temporary(run, pointerTo(element, holding));
    const made = construct(run, element, values, span);
    const source = unowned(made);
    if (first?.value === made) source.movedFrom = first.movedFrom;
    store(run, cell, source, span);
    return cell;
  }
  if (name === 'make_pair' || name === 'make_tuple') {
    const cell = temporary(run, withMemory(containerOf(unknownType), libraryMemory('pair')));
    initialise(run, cell, values, span);
    return cell;
  }
  if (!first) return undefined;
  if (name === 'transform' && run.followsLoans) transformOne(run, call);
  if (name === 'move' && !second)
    return moveOut(first, Object.assign(unowned(read(first), first.type), { movedFrom: first }));
  if (/^(forward|c?ref|as_const)$/.test(name)) return first;
  if (name === 'addressof') return unowned(addressOf(first));
  if (second && (name === 'swap' || name === 'exchange')) {
    const old = temporary(run, first.type);
    [first, second].forEach(loseBlock);
    store(run, old, first, span);
    store(run, first, second, span);
    if (name === 'swap') store(run, second, old, span);
    return old;
  }
  if (second && name === 'call_once' && literalOf(read(first)) !== 1) {
    const task = read(second);
    first.value = constant(1);
    if (task.kind === 'lambda')
      run.invoke(task.code, { span, arguments: [], enclosing: task.frame });
    return unowned();
  }
  return undefined;
}

/** `object.name(...)` on a smart pointer, an optional or a container. */
export function callHolder(run: Run, object: Cell, call: Call): Cell | undefined {
  const { holding, kind } = object.type;
  if (holding === 'value' && kind === 'object') return undefined;
  if (call.name === 'swap')
    return callStandard(run, { ...call, arguments: [object, ...call.arguments] });
  if (kind === 'container' && holding === 'value') return callContainer(run, object, call);
  return (
    callPointer(run, object, call) ??
    (kind === 'unknown' ? callContainer(run, object, call) : undefined)
  );
}

function callPointer(
  run: Run,
  object: Cell,
  { name, expression: { span }, arguments: values }: Call,
): Cell | undefined {
  const { element = unknownType } = object.type;
  switch (name) {
    case 'get':
    case 'c_str':
    case 'has_value':
      return unowned(read(object), pointerTo(element, 'raw'));
    case 'value':
      return object;
    case 'release':
      return unowned(disown(object), pointerTo(element, 'raw'));
    case 'reset':
      takeDeleter(values);
      if (isUnknown(object.type)) object.type = pointerTo(unknownType, 'unique');
      store(run, object, values[0] ?? unowned(constant(0)), span);
      return unowned();
    case 'emplace':
      if (object.type.holding !== 'unique') return undefined;
      store(run, object, unowned(constant(0)), span);
      store(run, object, unowned(construct(run, element, values, span)), span);
      return object;
    default:
      return undefined;
  }
}

export function callContainer(
  run: Run,
  object: Cell,
  { name, expression: { span }, arguments: values }: Call,
): Cell | undefined {
  const elements = elementsOf(object);
  const last = values.at(-1);
  if (
    /^(push|push_back|push_front|insert|insert_or_assign|(try_)?emplace(_back|_front)?)$/.test(name)
  ) {
    handOverTasks(values);
    const type = elementType(object);
    const isWhole = name.startsWith('emplace_') && type.kind !== 'unknown';
    // The entry of a map comes last, perhaps inside a pair.
    const entry =
      last && roleOf(read(last)) === 'container' && type.kind !== 'container'
        ? elementsOf(last).at(-1)
        : last;
    const isKeyed = name.endsWith('emplace') && values.length > 2 && isResource(type.kind);
    const element = addElement(object);
    initialise(
      run,
      element,
      isWhole ? values : isKeyed ? values.slice(1) : entry ? [entry] : [],
      span,
    );
    if (!isOwning(element.type)) handOver(values.filter(({ movedFrom }) => movedFrom));
    return element;
  }
  if (name === 'back') return elements.at(-1) ?? someElement(object);
  if (name === 'front' || name === 'at') return someElement(object);
  if (name === 'clear') {
    for (const element of elements.splice(0)) drop(run, element, 'call', span);
    return unowned();
  }
  if (/^(erase|pop|pop_back|pop_front|resize|find|begin|rbegin|data)$/.test(name)) {
    // What is done through an iterator is not followed, but for a sole library or plain value.
    const [sole, ...others] = elements;
    if (sole && others.length === 0 && /^(find|r?begin)$/.test(name)) {
      return unowned(addressOf(sole));
    }
    handOver(elements);
    return unowned();
  }
  return undefined;
}
