// Tells the elements of a container apart by their indexes, where a loan depends on it.
import type { ExpressionOf } from '../../syntax/syntax';
import { type Cell, read } from '../cells';
import { addElement, elementsOf, looseElement, someElement } from '../members';
import { localCell } from '../names';
import { newKey, newUnknown } from '../new-values';
import type { Run } from '../run';
import { asInstance } from '../values';
import { forgive, isBroken } from './blocks';

const fixedSlot = /^(\d+|".*")$/;

/** Equal for two indexes that are surely equal. */
export function slotOf(run: Run, { span, object }: ExpressionOf<'index'>): string {
  const text =
    /\[([^]*)\]$/.exec(span.source.text.slice(object.span.end, span.end))?.[1]?.trim() ?? '';
  const variable = localCell(run, text);
  return variable ? read(variable).key : fixedSlot.test(text) ? text : newKey();
}

function bearsLoans({ block, value }: Cell): boolean {
  return !!(block ?? value?.loans ?? value?.heap) && !asInstance(value)?.resource;
}

/** The element that a loan goes into or out of, and that was reached by this index before. */
export function knownElement(container: Cell, slot: string): Cell | undefined {
  return elementsOf(container).findLast((each) => each.slot === slot && bearsLoans(each));
}

export function elementAt(container: Cell, slot: string): Cell {
  const elements = elementsOf(container);
  const [first] = elements;
  const known = knownElement(container, slot);
  if (known) return known;
  if (!elements.some(bearsLoans) || (elements.length === 1 && first?.slot === undefined))
    return Object.assign(someElement(container), { slot });
  // Whichever of them it is, it dangles.
  if (first?.value && elements.every(({ value }) => value && isBroken(value))) {
    const { loans, borrows, mayBeCopy } = first.value;
    const value = newUnknown({ loans, borrows, mayBeCopy });
    return Object.assign(looseElement(container), { slot, value });
  }
  return Object.assign(addElement(container), { slot });
}

/** An element is about to be written, perhaps in place of one that dangles. */
export function overwrite(element: Cell): Cell {
  const { slot, partOf } = element;
  const others = (slot && partOf?.elements?.filter((each) => each !== element)) || [];
  const mayBeSame = (each: Cell) => !fixedSlot.test(each.slot ?? '') || !fixedSlot.test(slot ?? '');
  forgive(others.filter((each) => each.slot === slot));
  forgive(others.filter(mayBeSame), isBroken);
  return element;
}
