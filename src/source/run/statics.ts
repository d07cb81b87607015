// The start and the end of the process: a file's globals being built, and statics being destroyed.
import { traitsOf } from '../apis/queries';
import { once } from '../cached';
import { isEmptiedByHand } from '../lookup/clean-up';
import { remembered } from '../lookup/program';
import { ownedBy, resolveType } from '../lookup/types';
import { isGlobal, type Unit, type Variable } from '../syntax/syntax';
import { type Cell, isTracked } from './cells';
import { globalCell } from './names';
import { drop } from './ownership';
import type { Run } from './run';
import { noteEmptyGlobalsEnd } from './set-up/manual-init';
import { asInstance } from './values';

export function buildGlobals(run: Run, isWanted: (kind: string) => boolean): void {
  const { program, path, frame } = run;
  for (const global of owningGlobalsOf(program, frame.definition.unit)) {
    if (path.holds(global.guard) && isWanted(resolveType(program, global.type, global).kind))
      globalCell(run, global);
  }
}

const owningGlobalsOf = remembered((program, { globals }: Unit) =>
  globals.filter((global) => {
    const { storage, initial, scope, type } = global;
    if (storage === 'extern' || storage === 'thread') return false;
    const isMember = () => program.everywhere('classes', scope.at(-1) ?? '').length > 0;
    const isDefinition = !!initial || storage === 'automatic' || !isMember();
    return isDefinition && ownedBy(resolveType(program, type, global));
  }),
);

export const exitFunctionsOf = once(({ functions }: Unit) =>
  functions.filter(({ runsAtExit }) => runsAtExit),
);

/** Function statics die first, then globals. Between files the worst order is taken. */
export function exitProcess(run: Run): void {
  run.exiting = true;
  noteEmptyGlobalsEnd(run);
  const statics = [...run.statics].filter(([variable]) => variable.storage !== 'thread');
  const holdingProcessWide = new Set(
    statics
      .filter(([, { type }]) => traitsOf(type.kind).processWide)
      .map(([{ span }]) => span.source),
  );
  const rank = ([{ span }]: [Variable, Cell]) =>
    Number(holdingProcessWide.has(span.source)) * 2 ** 32 + span.start;
  const globals = statics
    .filter(([variable]) => isGlobal(variable))
    .sort((left, right) => rank(left) - rank(right));
  const locals = statics.filter(([variable]) => !isGlobal(variable));
  const order = [...globals, ...locals].reverse();
  const isHolder = ([variable, { type }]: [Variable, Cell]) =>
    traitsOf(ownedBy(type)?.kind).longLived &&
    !run.fromStart &&
    isEmptiedByHand(run.program, variable);
  for (const [, cell] of [...order.filter(isHolder), ...order]) {
    const type = asInstance(cell.value)?.definition;
    if (isTracked(cell) || (type && run.program.isWrapper(type.name, type.unit)))
      drop(run, cell, 'exit');
  }
  for (const definition of exitFunctionsOf(run.frame.definition.unit)) {
    if (definition !== run.frame.definition)
      run.invoke(definition, { span: definition.span, arguments: [] });
  }
}
