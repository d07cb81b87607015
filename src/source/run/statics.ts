// The start and the end of the process: a file's globals being built, and statics being destroyed.
import { traitsOf } from '../apis/queries';
import { isEmptiedByHand } from '../lookup/clean-up';
import { ownedBy, resolveType } from '../lookup/types';
import { isGlobal, type Variable } from '../syntax/syntax';
import { type Cell, isTracked } from './cells';
import { globalCell } from './names';
import { drop } from './ownership';
import type { Run } from './run';
import { noteEmptyGlobalsEnd } from './set-up/manual-init';
import { asInstance } from './values';

export function buildGlobals(run: Run, isWanted: (kind: string) => boolean): void {
  for (const global of run.frame.definition.unit.globals) {
    if (global.storage === 'extern' || global.storage === 'thread' || !run.path.holds(global.guard))
      continue;
    const type = resolveType(run.program, global.type, global);
    const isDefinition =
      !!global.initial || global.storage === 'automatic' || !isMember(run, global.scope);
    if (isDefinition && ownedBy(type) && isWanted(type.kind)) globalCell(run, global);
  }
}

function isMember({ program }: Run, scope: string[]): boolean {
  return program.everywhere('classes', scope.at(-1) ?? '').length > 0;
}

/** Function statics die first, then globals. Between files the worst order is taken. */
export function exitProcess(run: Run): void {
  run.exiting = true;
  noteEmptyGlobalsEnd(run);
  const statics = [...run.statics].filter(([variable]) => variable.storage !== 'thread');
  const rank = ([variable]: [Variable, Cell]) => {
    const others = statics.filter(([other]) => other.span.source === variable.span.source);
    const holdsProcessWide = others.some(([, { type }]) => traitsOf(type.kind).processWide);
    return Number(holdsProcessWide) * 2 ** 32 + variable.span.start;
  };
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
  for (const definition of run.frame.definition.unit.functions) {
    if (definition.runsAtExit && definition !== run.frame.definition)
      run.invoke(definition, { span: definition.span, arguments: [] });
  }
}
