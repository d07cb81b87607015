// Evaluates an expression to the cell that holds its value.
import { hasAny, isResource, runtimeReleases, traitsOf } from '../apis/queries';
import { empties } from '../lookup/clean-up';
import {
  containerOf,
  isOwning,
  newType,
  ownedBy,
  pointerTo,
  resolveType,
  unknownType,
} from '../lookup/types';
import type { Expression, ExpressionOf, FunctionDefinition } from '../syntax/syntax';
import { evaluateCall } from './calls/dispatch';
import { type Cell, newCell, read, target, unowned } from './cells';
import { combine, negate, test } from './conditions';
import { construct, initialise, initialiseFrom, temporary } from './construction';
import { forgive, isBroken, loseBlock } from './loans/blocks';
import { allocate } from './loans/calls';
import { elementAt, knownElement, overwrite, slotOf } from './loans/elements';
import { applyOperator, loansOfAddress, pointerInto } from './loans/flow';
import { pointerInField } from './loans/owners';
import { readThrough } from './loans/uses';
import { addElement, declaredMember, member, pointee, someElement } from './members';
import { declaredCell, localCell, undeclaredCell } from './names';
import { addressOf, constant, newValue } from './new-values';
import { disown, end, handOver, store } from './ownership';
import { frameWith, newScope, type Run } from './run';

export function evaluate(run: Run, expression: Expression): Cell {
  const cell = cellOf(run, expression);
  if (cell.storage === 'temporary') cell.madeAt ??= expression.span;
  return cell;
}

function cellOf(run: Run, expression: Expression): Cell {
  switch (expression.kind) {
    case 'constant':
      return unowned(constant(expression.value));
    case 'name':
      if (expression.name === 'this') return unowned(run.frame.self);
      if (expression.name === 'nullopt') return unowned(constant(0));
      return (
        declaredCell(run, expression.name, expression.qualifiers) ??
        undeclaredCell(run, expression.name)
      );
    case 'member': {
      const object = objectOf(run, expression);
      const field = member(run, object, expression.name);
      return (run.followsLoans && pointerInField(run, object, field, expression)) || field;
    }
    case 'index': {
      const container = evaluate(run, expression.object);
      if (!run.followsLoans) return someElement(container);
      readThrough(run, container.value, expression.span);
      return elementAt(container, slotOf(run, expression));
    }
    case 'call':
      return evaluateCall(run, expression);
    case 'construct':
      return evaluateConstruct(run, expression);
    case 'list': {
      const [only, ...others] = expression.items;
      if (only && others.length === 0) return evaluate(run, only);
      const cell = temporary(run, containerOf(unknownType));
      initialiseFrom(run, cell, expression, expression.span);
      return only ? cell : unowned(constant(0));
    }
    case 'unary':
      return evaluateUnary(run, expression);
    case 'binary':
      return evaluateBinary(run, expression);
    case 'choice': {
      const { holds, guesses } = test(run, expression.condition, () =>
        run.path.preferredArm(expression, undefined),
      );
      run.path.usedDefaultArm ||= guesses.length > 0;
      run.guesses.push(...guesses);
      const result = evaluate(run, holds ? expression.then : expression.otherwise);
      run.guesses.length -= guesses.length;
      return result;
    }
    case 'lambda':
      return evaluateLambda(run, expression);
    case 'other':
      for (const part of expression.parts) evaluate(run, part);
      return unowned();
  }
}

function objectOf(run: Run, { object, arrow }: ExpressionOf<'member'>): Cell {
  const cell = evaluate(run, object);
  return arrow ? pointee(cell) : cell;
}

function evaluateConstruct(run: Run, expression: ExpressionOf<'construct'>): Cell {
  const { span, onHeap, arguments: written } = expression;
  const type = resolveType(run.program, expression.type, run.frame.definition);
  if (onHeap) {
    const values = written.map(run.evaluate);
    const isBuffer = run.followsLoans && type.kind === 'scalar';
    const made = isBuffer ? allocate(run, span) : construct(run, type, values, span);
    const source = values[0]?.movedFrom;
    if (source?.value === made) disown(source);
    return unowned(made, pointerTo(type, 'raw'));
  }
  const cell = temporary(run, type);
  initialiseFrom(run, cell, written[0], span);
  return cell;
}

function evaluateUnary(run: Run, { operator, operand, span }: ExpressionOf<'unary'>): Cell {
  if (
    run.followsLoans &&
    operator === '&' &&
    operand.kind === 'unary' &&
    operand.operator === '*'
  ) {
    const pointer = evaluate(run, operand.operand);
    const { loans } =
      pointer.type.memory?.lends === 'name' ? pointerInto(run, pointer, span) : read(pointer);
    const cell = pointee(pointer);
    return unowned(Object.assign(addressOf(cell), { loans }), pointerTo(cell.type, 'raw'));
  }
  // `&handles[i]` is about to be filled, and is seldom the element that was filled before.
  const cell = operator === '&' ? assignedCell(run, operand, false) : evaluate(run, operand);
  switch (operator) {
    case '&': {
      const address = addressOf(cell);
      if (run.followsLoans) address.loans = loansOfAddress(run, cell, span);
      if (cell.slot === '0') address.array = cell.partOf?.elements;
      return unowned(address, pointerTo(cell.type, 'raw'));
    }
    case '*':
      if (cell.type.holding !== 'unique') readThrough(run, cell.value, span);
      return pointee(cell);
    case '!':
      return unowned(negate(read(cell)));
    case 'delete':
      end(run, target(cell), span, 'call');
      return unowned();
    case '++':
    case '--': {
      const before = read(cell);
      cell.value = combine(operator.charAt(0), before, constant(1));
      cell.value.loans = before.loans;
      return span.start < operand.span.start ? cell : unowned(before);
    }
    default:
      return unowned(combine(operator, constant(0), read(cell)));
  }
}

function evaluateBinary(run: Run, expression: ExpressionOf<'binary'>): Cell {
  const { operator, left, right } = expression;
  if (operator === '&&' || operator === '||') {
    const { holds, guesses } = test(run, expression, () =>
      run.path.preferredArm(expression, undefined),
    );
    run.path.usedDefaultArm ||= guesses.length > 0;
    return guesses.length > 0 ? unowned() : unowned(constant(Number(holds)));
  }
  if (operator === '=') return assign(run, expression);
  const [first, second] = [evaluate(run, left), evaluate(run, right)];
  if (operator === ',') return second;
  if (!/^([-+*/%&|^]|<<|>>)=$/.test(operator)) {
    const result = combine(operator, read(first), read(second));
    return run.followsLoans
      ? applyOperator(run, expression, [first, second], result)
      : unowned(result);
  }
  if (first.type.memory?.isText) readThrough(run, second.value, expression.span);
  if (isOwning(first.type)) return first;
  const before = read(first);
  first.value = combine(operator.slice(0, -1), before, read(second));
  first.value.loans = before.loans;
  return first;
}

function assign(run: Run, { left, right, span }: ExpressionOf<'binary'>): Cell {
  const values = (right.kind === 'list' ? right.items : [right]).map(run.evaluate);
  const cell = assignedCell(run, left, true);
  const [first] = values;
  if (
    first &&
    values.length === 1 &&
    !(isResource(cell.type.kind) && cell.type.holding === 'value')
  ) {
    store(run, cell, first, span);
  } else {
    const made = temporary(run, cell.type);
    initialise(run, made, values, span);
    // A list is copied into the buffer that is there.
    if (cell.type.kind === 'container') made.refersTo = cell;
    store(run, cell, made, span);
  }
  return cell;
}

function assignedCell(run: Run, expression: Expression, always: boolean): Cell {
  if (expression.kind === 'member') return member(run, objectOf(run, expression), expression.name);
  if (expression.kind !== 'index') {
    const cell = evaluate(run, expression);
    // `at(i)` or `front()` may be any element.
    if (always && expression.kind === 'call') forgive(cell.partOf?.elements ?? [], isBroken);
    return cell;
  }
  const container = evaluate(run, expression.object);
  const holdsHandles = container.type.element?.holding === 'raw';
  if (!run.followsLoans)
    return always || holdsHandles ? addElement(container) : someElement(container);
  const slot = slotOf(run, expression);
  if (always) readThrough(run, container.value, expression.span);
  if (!always && !holdsHandles) return elementAt(container, slot);
  const known = always ? undefined : knownElement(container, slot);
  const element = known ?? Object.assign(addElement(container), { slot });
  return always ? overwrite(element) : element;
}

function evaluateLambda(run: Run, lambda: ExpressionOf<'lambda'>): Cell {
  const { definition, captures, copied, span } = lambda;
  const names = new Map<string, Cell>();
  const capture = (name: string, source: Cell) => {
    const cell = newCell(unknownType, 'member');
    store(run, cell, source, span);
    names.set(name, cell);
  };
  for (const [name, initial] of captures) capture(name, evaluate(run, initial));
  for (const name of copied) {
    const source = localCell(run, name);
    if (source?.type.memory?.keeps === 'shared') loseBlock(source);
    if (source?.type.holding !== 'shared') continue;
    // What a captured shared pointer keeps alive may be kept for as long as anyone likes.
    if (traitsOf(source.type.kind).longLived) capture(name, source);
    else handOver([source]);
  }
  guardWhatItEnds(run, definition);
  run.lambdas.add(definition);
  const frame = frameWith(run.frame, { scope: newScope(run.frame.scope, names) });
  const value = Object.assign(newValue('lambda'), { code: definition, frame, fields: names });
  const cell = temporary(run, newType('object'));
  store(run, cell, unowned(value), span);
  return cell;
}

/** A lambda that releases or resets a variable may be a scope guard, which runs unseen. */
function guardWhatItEnds(run: Run, lambda: FunctionDefinition): void {
  const releases = hasAny(lambda.words, runtimeReleases);
  for (const word of lambda.words) {
    const cell =
      localCell(run, word) ?? (run.frame.self && declaredMember(run, run.frame.self, word));
    if (!cell) continue;
    const isEnded = isOwning(cell.type)
      ? traitsOf(ownedBy(cell.type)?.kind).longLived && empties(run.program, lambda, word)
      : releases;
    if (!isEnded) continue;
    cell.guarded = true;
    handOver([cell]);
  }
}
