// The memory that a variable owns, and the loans that point into it.
import type { Borrowed, Dangling } from '../../../data/source-facts';
import type { Span } from '../../syntax/text';
import type { Cell } from '../cells';
import type { Ending, Event } from '../events';
import { eventAt, type Run } from '../run';
import type { Value } from '../values';

/** What one owner holds. A copy of the owner has another block, and a move takes this one along. */
export interface Block {
  /** The block of the object or container that its owner is part of. */
  parent?: Block;
  /** It lies in its parent's own storage, and so moves when that does. */
  isInline?: boolean;
  /** How many other owners share it. */
  sharers?: number;
  ended?: BlockEnding;
  /** It went where it cannot be followed. */
  lost?: boolean;
  /** Its owner is a copy of an object whose class is out of sight, and may share it. */
  mayBeShared?: boolean;
  /** The runtime points into it, or gave a pointer into it. */
  isLent?: boolean;
}

export interface BlockEnding extends Event {
  how: Dangling['ending'];
  holder?: Cell;
  /** The brace at which a variable ends. */
  brace?: Span;
}

export interface Loan {
  block: Block;
  at: Event;
  /** Absent until the runtime has a part in it. */
  what?: Borrowed;
  /** It was read while its owner lived, so it may have done its job. */
  served?: boolean;
}

/** What a value points into. */
export interface Borrower {
  loans?: Loan[];
  /** It is one of the runtime's objects, and keeps its loans whatever type holds it. */
  borrows?: 'tensor' | 'view';
  /** It may be a copy and no pointer, so only a call that takes a pointer is evidence. */
  mayBeCopy?: boolean;
  /** It is a string that was copied from one of the runtime's names. */
  isName?: boolean;
  /** What it points at, for a pointer or a handle that is freed by hand. */
  heap?: Block;
}

export function ownsMemory({ type: { memory } }: Cell): boolean {
  return !!memory && memory.keeps !== 'view';
}

/** The object or container through which a member or an element was last reached. */
export function wholeOf({ partOf }: Cell): Cell | undefined {
  const whole = partOf?.reachedThrough;
  return whole && ownsMemory(whole) ? (whole.refersTo ?? whole) : undefined;
}

export function blockOf(given: Cell, depth = 0): Block {
  const cell = given.refersTo ?? given;
  const keeps = cell.type.memory?.keeps;
  // Who else shares a part that came with its whole is not known.
  if (keeps === 'shared') return (cell.block ??= { lost: !!cell.partOf });
  const whole = depth < 8 ? wholeOf(cell) : undefined;
  const parent = whole && blockOf(whole, depth + 1);
  // Copies of an object have one set of cells, but not one set of blocks.
  if (parent && cell.block?.parent && cell.block.parent !== parent) cell.block = undefined;
  const block = (cell.block ??= { isInline: keeps === 'inline' });
  if (parent && parent !== block && !block.sharers) block.parent ??= parent;
  return block;
}

/** A block and those around it, innermost first. */
export function withParents(block: Block): Block[] {
  const chain = new Set([block]);
  for (const { parent } of chain) if (parent) chain.add(parent);
  return [...chain];
}

export function endingOf({ block }: Loan): BlockEnding | undefined {
  const chain = withParents(block);
  if (chain.some(({ lost }) => lost)) return undefined;
  const endings = chain.flatMap(({ ended }) => ended ?? []);
  return endings.find(({ how }) => how !== 'member') ?? endings[0];
}

export function isBroken({ loans }: Value): boolean {
  return !!loans?.some(endingOf);
}

export function pointsAtData({ loans }: Value): boolean {
  return !!loans?.some(({ what }) => what === 'data');
}

export function newLoan(run: Run, block: Block, span: Span, what?: Borrowed): Loan {
  if (what) for (const each of withParents(block)) each.isLent = true;
  return { block, at: eventAt(run, span), what };
}

function endingAt(run: Run, span: Span, how: BlockEnding['how'], holder?: Cell): BlockEnding {
  const ending = Object.assign(eventAt(run, span), { how, holder });
  if (how !== 'scope') return ending;
  if (!holder?.variable) return Object.assign(ending, { how: 'temporary' });
  const { statement, definition } = run.frame;
  const scope = statement?.span ?? definition.body;
  const isArgument = definition.parameters.includes(holder.variable);
  const brace = { source: scope.source, start: scope.end - 1, end: scope.end };
  return Object.assign(ending, { how: isArgument ? 'argument' : how, brace });
}

/** A variable, a part or a temporary is destroyed. */
export function dropBlock(run: Run, cell: Cell, span: Span, how: Ending['how']): void {
  if (how === 'call') endBlock(run, cell, span, 'freed');
  else if (!cell.partOf) endBlock(run, cell, span, 'scope');
  // Copies share their cells, so a part ends with its parent's block and not with its own cell.
  else if (!cell.block?.parent) endBlock(run, cell, span, 'member');
}

/** An owner lets go of its block. */
export function endBlock(run: Run, cell: Cell, span: Span, how: Dangling['ending']): void {
  const { block } = cell;
  if (!block) return;
  // A reference to one of its elements may outlive it.
  if (how !== 'scope' || block.sharers) cell.block = undefined;
  if (block.sharers) block.sharers--;
  else block.ended ??= endingAt(run, span, how, cell);
}

export function freeHeap(run: Run, value: Value, span: Span, holder?: Cell): void {
  const { heap } = value;
  if (!heap) return;
  const how = !holder ? 'freed' : holder.storage === 'member' ? 'member' : 'scope';
  heap.ended ??= endingAt(run, span, how, holder);
  // The variable may be filled again out of sight.
  value.heap = undefined;
}

export function loseBlock(given: Cell): void {
  const cell = given.refersTo ?? given;
  if (cell.block) cell.block.lost = true;
  cell.block = undefined;
}

/** Gives up on the loans of some cells, which may have been overwritten or removed. */
export function forgive(cells: Cell[], isForgiven: (value: Value) => boolean = () => true): void {
  for (const { value } of cells) if (value?.loans && isForgiven(value)) value.loans = [];
}
