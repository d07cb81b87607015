// How a block passes from owner to owner, by copies, moves and references.
import { type Type, withMemory } from '../../lookup/types';
import { contains, type Span } from '../../syntax/text';
import type { Cell } from '../cells';
import type { Run } from '../run';
import { blockOf, endBlock, loseBlock, ownsMemory, wholeOf, withParents } from './blocks';

/** An owner is initialised or assigned from `source`. */
export function passBlock(run: Run, cell: Cell, source: Cell, span: Span): void {
  const from = source.refersTo ?? source;
  if (from === cell) return;
  const [keeps, sourceKeeps] = [cell.type.memory?.keeps, source.type.memory?.keeps];
  const isTaken =
    source.origin === 'new' ||
    (ownsMemory(source) && (source.storage === 'temporary' || isReturned(run, cell, source)));
  if (cell.type.holding === 'unique' || (isTaken && freesOnMove(cell.type, source.type)))
    endBlock(run, cell, span, 'replaced');

  if (isTaken) {
    cell.block = from.block ?? (keeps === 'shared' ? {} : cell.block);
    if (from.block) from.block.parent = undefined;
    from.block = undefined;
  } else if (cell.type.holding === 'shared' && source.storage === 'temporary' && !source.origin) {
    cell.block = {};
  } else if (keeps === 'shared' || (keeps === 'unseen' && sourceKeeps === keeps && from.block)) {
    const block = (cell.block = blockOf(from));
    block.sharers = (block.sharers ?? 0) + 1;
    block.parent = undefined;
  } else if (keeps === 'unseen' && sourceKeeps === keeps) {
    cell.block = { mayBeShared: true };
  } else if (mayBeAccess(cell.type, source)) {
    cell.block = { lost: true };
  }
}

/** A function moves its own variable into its result. */
function isReturned({ frame: { result, definition } }: Run, cell: Cell, source: Cell): boolean {
  const { variable, storage, refersTo } = source;
  if (cell !== result || storage !== 'automatic' || !variable || refersTo) return false;
  return definition.parameters.includes(variable) || contains(definition.body, variable.span);
}

/** A matrix takes the result of an expression into the buffer that it has. */
function freesOnMove({ kind, memory }: Type, source: Type): boolean {
  if (memory?.keeps === 'shared') return source.memory?.keeps !== 'heap';
  return kind === 'container' || !!(memory?.lends ?? memory?.isText);
}

/** Whether an object that is made from `source` may only give access to data that others keep. */
function mayBeAccess({ memory, element }: Type, source: Cell): boolean {
  if (source.value?.kind === 'constant') return false;
  if ((element?.memory ?? memory)?.lends === 'data') return !ownsMemory(source);
  if (source.type.kind === 'container') return false;
  return (
    memory?.keeps === 'unseen' && (!ownsMemory(source) || source.type.memory?.keeps === 'shared')
  );
}

/** `std::move` takes the block out of a cell. It is followed no further unless it is stored. */
export function moveOut(given: Cell, result: Cell): Cell {
  const cell = given.refersTo ?? given;
  const keeps = cell.type.memory?.keeps;
  if (keeps === 'inline' || !ownsMemory(cell)) return result;
  const [whole, wasKnown] = [wholeOf(cell), !!cell.block];
  const block = (result.block = blockOf(cell));
  block.lost = withParents(block).some(({ lost }) => lost);
  block.parent = undefined;
  cell.block = undefined;
  // It may be an element that was borrowed from under another index.
  if (whole?.type.kind === 'container' && !wasKnown && whole.block?.isLent) loseBlock(whole);
  return result;
}

/** The temporary that a reference of some type is bound to, if it owns memory. */
export function referredTemporary(run: Run, source: Cell, { memory }: Type): Cell | undefined {
  if (!run.followsLoans || source.storage !== 'temporary') return undefined;
  // An expression of a matrix is worked out into a temporary, to fit the reference.
  if (source.origin === 'new' || source.origin === 'expression')
    source.type = withMemory(source.type, memory);
  return ownsMemory(source) ? source : undefined;
}

/** A temporary that a local reference is bound to lasts as long as that. */
export function extendTemporary({ frame, followsLoans }: Run, cell: Cell): Cell {
  const index = followsLoans ? frame.temporaries.indexOf(cell) : -1;
  // One that only holds the element does not, and gets a block so that its end is seen.
  if (followsLoans && cell.partOf?.elements && wholeOf(cell)?.storage === 'temporary')
    blockOf(cell);
  if (index >= 0) frame.scope.cells.push(...frame.temporaries.splice(index, 1));
  return cell;
}
