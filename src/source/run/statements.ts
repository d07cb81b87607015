// Executes statements along one path, and ends variables with their scopes.
import { cached } from '../cached';
import { resolveType, withMemory } from '../lookup/types';
import type { Statement, StatementOf, Variable } from '../syntax/syntax';
import { textOf } from '../syntax/text';
import { nameOf, statementsIn, withParts } from '../syntax/walk';
import { type Branch, matters, takeBranch } from './branches';
import { type Cell, newCell, read } from './cells';
import { combine, test, testValue } from './conditions';
import { initialise, initialiseFrom } from './construction';
import { leftDangling } from './loans/following';
import { extendTemporary, referredTemporary } from './loans/moves';
import { elementsOf, looseElement, loseTrackOf } from './members';
import { localCell, staticCell } from './names';
import { drop } from './ownership';
import { newScope, PathEnded, refers, type Run } from './run';
import { asInstance } from './values';

/** The statement that sent control elsewhere, if any. */
type Jump = Statement | undefined;

const elementLimit = 4;
const caseLimit = 64;

export function execute(run: Run, statement: Statement): Jump {
  const { frame } = run;
  const outer = frame.statement;
  const mark = frame.temporaries.length;
  run.fuel--;
  run.program.reached.add(statement);
  frame.statement = statement;
  const jump = perform(run, statement);
  if (frame.temporaries.length > mark)
    for (const cell of frame.temporaries.splice(mark).reverse()) drop(run, cell, 'scope');
  frame.statement = outer;
  return jump;
}

function perform(run: Run, statement: Statement): Jump {
  switch (statement.kind) {
    case 'expression': {
      const value = run.evaluate(statement.expression);
      if (run.frame.definition.form === 'macro') run.frame.result = value;
      return undefined;
    }
    case 'declare':
      for (const variable of statement.variables) declare(run, variable);
      return undefined;
    case 'block':
      return inScope(run, () => executeAll(run, statement, statement.statements));
    case 'if': {
      const { condition, then, otherwise } = statement;
      const branch: Branch = {
        identity: statement,
        then: [then],
        otherwise: otherwise ? [otherwise] : [],
        test: (preferred) => test(run, condition, preferred),
      };
      return takeBranch(run, branch, (holds) => {
        const arm = holds ? then : otherwise;
        return arm && execute(run, arm);
      });
    }
    case 'loop':
      return executeLoop(run, statement);
    case 'each':
      return executeEach(run, statement);
    case 'switch':
      return executeSwitch(run, statement);
    case 'try':
      return executeTry(run, statement);
    case 'return':
      giveResult(run, statement);
      if (run.trail.length === 0) run.setUp.returnedAt = statement.span;
      return statement;
    case 'throw':
      throw new PathEnded();
    case 'label':
      return undefined;
    default:
      return statement;
  }
}

export function inScope<Result>(run: Run, action: () => Result): Result {
  const { frame } = run;
  const parent = frame.scope;
  frame.scope = newScope(parent);
  const result = action();
  for (const cell of frame.scope.cells.toReversed()) drop(run, cell, 'scope');
  frame.scope = parent;
  return result;
}

function executeAll(run: Run, block: Statement, statements: Statement[]): Jump {
  const { frame, path } = run;
  const outer = frame.block;
  let jump: Jump;
  for (const statement of statements) {
    if (jump?.kind === 'goto' && statement.kind === 'label' && statement.label === jump.label)
      jump = undefined;
    if (jump) continue;
    const guard = statement.guard?.slice(frame.definition.guard.length) ?? [];
    frame.block = block;
    if (path.holds(guard)) jump = execute(run, statement);
    else if (matters(run, statement)) path.planGuard(guard);
  }
  frame.block = outer;
  return jump;
}

function declare(run: Run, variable: Variable): void {
  const { scope, definition } = run.frame;
  const type = resolveType(run.program, variable.type, definition);
  const { name, initial, span, storage } = variable;
  if (storage === 'extern') return;
  if (storage !== 'automatic') {
    scope.names.set(name, run.statics.get(variable) ?? staticCell(run, variable, type));
  } else if (initial && refers(run, variable.type)) {
    bind(run, variable, extendTemporary(run, run.evaluate(initial)));
  } else {
    const cell = newCell(type, storage, variable);
    initialiseFrom(run, cell, initial, span);
    scope.names.set(name, cell);
    scope.cells.push(cell);
  }
}

/** Gives a variable a value that is already worked out. A reference shares the cell. */
export function bind(run: Run, variable: Variable, value: Cell): void {
  const { scope, definition } = run.frame;
  const source = value.movedFrom ?? value;
  const type = resolveType(run.program, variable.type, definition);
  const isReference = refers(run, variable.type);
  const refersTo = isReference ? referredTemporary(run, source, type) : undefined;
  if (
    isReference &&
    !refersTo &&
    (source.storage !== 'temporary' || !asInstance(source.value)?.owners?.has(source))
  ) {
    scope.names.set(variable.name, source);
    return;
  }
  const cell = newCell(type, 'automatic', variable);
  cell.refersTo = refersTo;
  // A parameter that is written as an array is a pointer.
  if (variable.type.array) cell.type = withMemory(type, { keeps: 'view' });
  initialise(run, cell, [value], variable.span);
  scope.names.set(variable.name, cell);
  scope.cells.push(cell);
}

function giveResult(run: Run, { value, span }: StatementOf<'return'>): void {
  const { frame } = run;
  if (!value) return;
  const { returns, head } = frame.definition;
  if (refers(run, returns) || /->[^{]*&\s*$/.test(textOf(head))) {
    frame.result = run.evaluate(value);
    return;
  }
  initialiseFrom(run, frame.result, value, span);
  const result = asInstance(frame.result.value);
  if (result) result.storedAt = span;
}

/** Goes round once, and again if something happened, which shows what a repeat would do. */
function executeLoop(run: Run, { condition, body, step, atLeastOnce }: StatementOf<'loop'>): Jump {
  for (let round = 0; round < 2; round++) {
    const isFree = !condition || (atLeastOnce && round === 0);
    if (!isFree && !test(run, condition, ({ isStatus }) => round === 0 || !isStatus).holds)
      return undefined;
    const changesBefore = run.changes + run.loansKept;
    const jump = execute(run, body);
    if (jump && jump.kind !== 'continue') return jump.kind === 'break' ? undefined : jump;
    if (step) run.evaluate(step);
    const isSettled = run.changes + run.loansKept === changesBefore && !leftDangling(run);
    if (isSettled || run.fuel < 0) break;
  }
  forgetConstants(run, [...withParts(step).map(nameOf), ...foundIn(body)]);
  return undefined;
}

/** A loop may have gone on, so what it counts or looks for is no longer known. */
function forgetConstants(run: Run, names: string[]): void {
  for (const name of names) {
    const cell = localCell(run, name);
    if (cell?.value?.kind === 'constant') cell.value = undefined;
  }
}

const searches = new WeakMap<Statement, string[]>();

/** The variables that a loop's body sets in one arm of a branch, as a search does. */
function foundIn(body: Statement): string[] {
  return cached(searches, body, () =>
    statementsIn(body)
      .flatMap((each) => (each.kind === 'if' ? statementsIn(each.then) : []))
      .flatMap((each) => (each.kind === 'expression' ? each.expression : []))
      .flatMap((each) => (each.kind === 'binary' && each.operator === '=' ? each.left : []))
      .flatMap((each) => (each.kind === 'name' ? each.name : [])),
  );
}

function executeEach(run: Run, { variables, range, body }: StatementOf<'each'>): Jump {
  const container = run.evaluate(range);
  // Braces round one item give the item itself.
  const isSole = range.kind === 'list' && range.items.length === 1;
  const known = isSole ? [container] : elementsOf(container);
  const unknownElement = (): Cell =>
    Object.assign(looseElement(container), { storage: 'outside' as const });
  const variable = variables.at(-1);
  const elements = known.length > 0 ? known : [unknownElement()];
  loseTrackOf(elements.slice(elementLimit));
  const [rounds, loansBefore] = [elements.slice(0, run.fuel < 0 ? 1 : elementLimit), run.loansKept];
  for (const element of rounds) {
    const jump = inScope(run, () => {
      if (variable) bind(run, variable, element);
      return execute(run, body);
    });
    if (jump && jump.kind !== 'continue') return jump.kind === 'break' ? undefined : jump;
    if (
      known.length === 0 &&
      rounds.length === 1 &&
      (run.loansKept > loansBefore || leftDangling(run))
    )
      rounds.push(unknownElement());
  }
  forgetConstants(run, foundIn(body));
  return undefined;
}

function executeSwitch(run: Run, statement: StatementOf<'switch'>): Jump {
  const { cases } = statement;
  const subject = read(run.evaluate(statement.subject));
  const enter = (index: number) => {
    const statements = index < 0 ? [] : cases.slice(index).flatMap((each) => each.statements);
    const jump = inScope(run, () => executeAll(run, statement, statements));
    return jump?.kind === 'break' ? undefined : jump;
  };
  const tryFrom = (index: number): Jump => {
    const candidate = cases[index];
    if (!candidate || index > caseLimit) return enter(cases.findIndex(({ value }) => !value));
    if (!candidate.value) return tryFrom(index + 1);
    const equal = combine('==', subject, read(run.evaluate(candidate.value)));
    const then = candidate.statements.filter(({ kind }) => kind !== 'break');
    return takeBranch(
      run,
      {
        identity: candidate,
        then,
        otherwise: [],
        test: (preferred) => testValue(run, equal, preferred),
      },
      (holds) => (holds ? enter(index) : tryFrom(index + 1)),
    );
  };
  return tryFrom(0);
}

/** A handler runs on a path of its own, as if the body had thrown at once. */
function executeTry(run: Run, { body, handlers }: StatementOf<'try'>): Jump {
  for (const handler of run.trail.length === 0 ? handlers : []) {
    const taken = run.path.preferredArm(handler, false);
    run.path.took(handler, taken, () => matters(run, handler));
    if (!taken) continue;
    run.path.bailedOut = true;
    return execute(run, handler);
  }
  return execute(run, body);
}
