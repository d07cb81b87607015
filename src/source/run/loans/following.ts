// Which calls a run for loans follows. It has no use for most of what other runs follow.
import { sharingWords } from '../../apis/onnxruntime-loans';
import { hasAny } from '../../apis/queries';
import { mayLendOut } from '../../lookup/lenders';
import { resolveType } from '../../lookup/types';
import type { FunctionDefinition } from '../../syntax/syntax';
import type { Cell } from '../cells';
import type { Run } from '../run';
import { isBroken } from './blocks';
import { borrowersIn } from './uses';

/** A function this short may be a setter. A longer one is taken to only read a loan that is sound. */
const setterLength = 400;

const takingWords = new Set(['move', 'swap', 'free', 'delete', 'clear']);

export function bearsOnLoans(run: Run, definition: FunctionDefinition, given: Cell[]): boolean {
  const { body, words } = definition;
  const borrowers = borrowersIn(given);
  const isShort = body.end - body.start < setterLength;
  return (
    borrowers.some(({ value }) => value && (isBroken(value) || (isShort && !value.mayBeCopy))) ||
    (hasAny(words, takingWords) && given.some(({ block }) => block?.isLent)) ||
    (isShort && given.some(({ type, value }) => type.memory?.lends === 'api' || value?.heap)) ||
    mayReturnShared(run, definition) ||
    mayLendOut(run.program, definition)
  );
}

/** Only the body shows whether a matrix or a tensor that is returned shares its data. */
function mayReturnShared({ program }: Run, definition: FunctionDefinition): boolean {
  const type = definition.returns && resolveType(program, definition.returns, definition);
  if (type?.holding === 'value' && type.memory?.keeps === 'shared') return true;
  return (
    (type?.element ?? type)?.memory?.lends === 'data' && hasAny(definition.words, sharingWords)
  );
}

/** Whether a variable holds a loan, or is the owner of one of the runtime's. */
export function hasLoans(cell: Cell | undefined): boolean {
  return !!cell && (!!cell.block?.isLent || borrowersIn([cell]).length > 0);
}

/** Whether a variable dangles after a round of a loop, so that the next round may read it. */
export function leftDangling({ followsLoans, frame }: Run): boolean {
  for (let scope = followsLoans ? frame.scope : undefined; scope; scope = scope.parent)
    for (const { value } of scope.names.values()) if (value && isBroken(value)) return true;
  return false;
}
