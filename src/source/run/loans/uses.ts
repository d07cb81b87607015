// Notices a read through a loan whose owner is gone.
import type { Borrowed, Dangling } from '../../../data/source-facts';
import { locate, type Span } from '../../syntax/text';
import { type Cell, partsOf } from '../cells';
import { type Event, goTogether, placeOf, siteApart, siteOf } from '../events';
import { eventAt, type Run } from '../run';
import { asInstance, type Value } from '../values';
import { endingOf, forgive, isBroken, type Loan, withParents } from './blocks';
import { loanFixes } from './fixes';

/** Any code reads through a value. With `as` it is the runtime, which takes it for that. */
export function readThrough(run: Run, value: Value | undefined, span: Span, as?: Borrowed): void {
  if (!value?.loans || (value.mayBeCopy && !as)) return;
  for (const loan of value.loans) {
    const what = loan.what ?? as;
    if (!endingOf(loan)) loan.served = true;
    else if (what) reportLoan(run, { ...loan, what }, 'used', eventAt(run, span));
  }
}

/** The runtime reads an argument: one name or tensor, or an array of them. */
export function readOperand(run: Run, cell: Cell, span: Span, as: Borrowed): void {
  const value = asInstance(cell.value);
  const items = value?.kind === 'address' ? (value.array ?? [value.cell]) : value?.elements;
  for (const each of [cell, ...(items ?? [])]) readThrough(run, each.value, span, as);
}

/** A tensor gives its data back to its allocator when it is destroyed. */
export function noteDestruction(run: Run, value: Value | undefined, span: Span): void {
  if (value?.borrows !== 'tensor') return;
  for (const loan of value.loans ?? [])
    if (loan.what === 'allocation') reportLoan(run, loan, 'destroyed', eventAt(run, span));
}

/** The cells with loans that can be reached from some others. */
export function borrowersIn(cells: Cell[]): Cell[] {
  const found = new Set(cells);
  for (const { value } of found) {
    const instance = asInstance(value);
    if (instance && !instance.ended) for (const part of partsOf(instance)) found.add(part);
  }
  return [...found].filter(({ value }) => value?.loans?.length);
}

/** Code that is not followed may have read, or replaced, the borrowers inside what it was given. */
export function forgiveHeld(given: Cell[]): void {
  const held = borrowersIn(given).filter((cell) => !given.includes(cell));
  for (const { value } of held) for (const loan of value?.loans ?? []) loan.served = true;
  forgive(held, isBroken);
}

export function reportLoan(
  run: Run,
  loan: Loan,
  outcome: Dangling['outcome'],
  at: Event | undefined,
  outcomeSpan?: Span,
): void {
  const [ended, { what }] = [endingOf(loan), loan];
  if (!ended || !what || !goTogether(ended, loan.at) || (at && !goTogether(ended, at))) return;
  const { how, holder } = ended;
  const isByCall = how === 'freed' || how === 'replaced' || how === 'grown';
  const site = siteOf(ended);
  // What is destroyed too late was declared too early, and that is the line to change.
  const place = at && outcome === 'destroyed' && !isByCall ? siteOf(at) : site;
  // A reader that no statement calls is shown by its own line.
  const apart = at?.trail.slice(at.trail.indexOf(siteApart(at, ended)));
  const later = apart ? (apart.find(({ statement }) => statement) ?? apart[0])?.span : outcomeSpan;
  run.sightings.push({
    trail: [],
    fact: {
      kind: 'dangling',
      location: locate(place.span),
      borrowed: what,
      owner: holder?.variable?.name,
      isContainer: holder?.type.kind === 'container',
      ending: how,
      uncertain: withParents(loan.block).some(({ mayBeShared }) => mayBeShared),
      borrowedAt: placeOf(loan.at),
      endedAt: locate(ended.brace ?? siteOf(ended).span),
      outcome,
      outcomeAt: later && locate(later),
      fixes: loanFixes(run, ended, at),
    },
  });
}
