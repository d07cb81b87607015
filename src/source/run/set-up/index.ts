// What the rest of a run tells the checks of the runtime's set-up.
import { traitsOf } from '../../apis/queries';
import type { Operation } from '../../apis/rows';
import { startsEmpty } from '../../lookup/env-members';
import type { Span } from '../../syntax/text';
import { type Cell, read, target } from '../cells';
import type { Operands } from '../operations';
import { type Call, envsOf, eventAt, refers, type Run } from '../run';
import { asInstance } from '../values';
import { noteLogging } from './early-logging';
import { checkEnvGiven, checkEnvReleased, noteUnsetEnv } from './empty-envs';
import { checkLoggerData } from './logger-data';
import { isApiUser, lacksApi, noteApiCall, noteApiUse, noteEmptyWrapperEnd } from './manual-init';

/** A row of the table is about to be carried out. */
export function checkSetUp(run: Run, row: Operation, operands: Operands): void {
  const { span, arguments: values, byHand } = operands;
  const { className } = traitsOf(row.creates);
  if (className && !byHand) noteApiUse(run, className, span);
  for (const operand of [row.releases, ...(row.needs ?? []).map(([, needed]) => needed)]) {
    const cell = operand?.is === 'env' && typeof operand.at === 'number' && values[operand.at];
    if (!cell) continue;
    if (operand === row.releases) {
      checkEnvReleased(run, cell, span);
    } else {
      checkEnvGiven(run, cell, span);
      const env = target(cell);
      if (env.kind === 'env') checkLoggerData(run, env, eventAt(run, span));
    }
  }
}

/** A call that no row describes, and that is not followed. */
export function checkSetUpForCall(run: Run, call: Call, object: Cell | undefined): void {
  noteLogging(run, call, object);
  noteApiCall(run, call);
  for (const cell of object ? [object, ...call.arguments] : call.arguments) {
    // It may be a macro, or take a reference.
    run.setUp.unset.delete(read(cell));
    const user = asInstance(target(cell));
    if (!traitsOf(user?.resource).usedByAnyCall || user?.ended) continue;
    for (const needed of user?.needs ?? [])
      if (needed.kind === 'env') checkLoggerData(run, needed, eventAt(run, call.expression.span));
  }
}

/** A variable or a member is about to get its first value, from `count` arguments. */
export function noteDeclared(run: Run, cell: Cell, count: number, span: Span): void {
  const { variable, type } = cell;
  if (!variable || refers(run, variable.type)) return;
  if (count === 0 && type.kind === 'env' && type.holding === 'raw') noteUnsetEnv(run, cell);
  const isMade = count === 0 || (!!variable.initial && !startsEmpty(variable));
  if (isMade && variable.type.pointers === 0 && isApiUser(variable.type))
    noteApiUse(run, variable.type.name, span);
}

export function noteDropped(run: Run, cell: Cell, span: Span): void {
  const { loggerCells } = run.setUp;
  if (loggerCells.has(cell)) loggerCells.set(cell, eventAt(run, span));
  if (cell.variable && cell.value?.kind === 'constant')
    noteEmptyWrapperEnd(run, cell.variable, cell.type);
}

/** Whether a statement with these words may jump over a set-up that is still to come. */
export function skipsSetUp(run: Run, words: ReadonlySet<string>): boolean {
  if (!words.has('goto') && !words.has('return')) return false;
  return lacksApi(run) || (run.setUp.unset.size > 0 && envsOf(run).length === 0);
}
