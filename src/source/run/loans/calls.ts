// Carries out the table of loans.
import { allocations, deallocations } from '../../apis/memory';
import { runtimeMemory } from '../../apis/onnxruntime-loans';
import { loanRowsOf } from '../../apis/queries';
import type { LoanRow, Position } from '../../apis/rows';
import { containerOf, pointerTo, unknownType, withMemory } from '../../lookup/types';
import type { Span } from '../../syntax/text';
import { type Cell, read, unowned } from '../cells';
import { temporary } from '../construction';
import { addElement, elementsOf, pointee } from '../members';
import { newUnknown, newValue, success } from '../new-values';
import { store } from '../ownership';
import type { Call, Run } from '../run';
import { resourceOf, type Value } from '../values';
import {
  type Block,
  blockOf,
  forgive,
  freeHeap,
  type Loan,
  loseBlock,
  newLoan,
  ownsMemory,
} from './blocks';
import { overwrite } from './elements';
import { decayed } from './flow';
import { noteDestruction, readOperand, readThrough } from './uses';

const pointer = pointerTo(unknownType, 'raw');

/** Performs a call that has a row in the table of loans. Gives undefined for any other. */
export function callLending(run: Run, call: Call, object: Cell | undefined): Cell | undefined {
  const { name, expression, arguments: values } = call;
  const { span, callee } = expression;
  if (!object && allocations.test(name)) return unowned(allocate(run, span), pointer);
  const row: Partial<LoanRow> | undefined = deallocations.test(name)
    ? { frees: 0 }
    : loanRowsOf(name).find(
        ({ takes, under, on }) =>
          takes.includes(values.length) &&
          (!under || (callee.kind === 'name' && callee.qualifiers.includes(under))) &&
          (!on || object?.type.memory?.lends === on),
      );
  if (!row) return undefined;
  const at = (position: Position) =>
    (position === 'object' ? object : values[position]) ?? unowned();

  for (const [position, as] of Object.entries(row.reads ?? {}))
    if (as) readOperand(run, at(position === 'object' ? position : Number(position)), span, as);
  if (row.frees !== undefined) {
    noteDestruction(run, read(at(row.frees)), span);
    freeHeap(run, read(at(row.frees)), span);
    forgive([at(row.frees)], ({ borrows }) => borrows === 'tensor');
    return unowned(success());
  }
  if (row.unbinds !== undefined) forgive(elementsOf(at(row.unbinds)));
  if (row.binds) bind(...(row.binds.map(at) as [Cell, Cell, Cell]));

  const made = resultOf(run, row, at, span);
  if (row.out !== undefined) {
    const output = at(row.out);
    if (made) store(run, overwrite(pointee(output)), unowned(made, pointer), span);
    else if (output.value?.kind === 'address') output.value.cell.value = undefined;
    return unowned(success());
  }
  if (!row.gives) return unowned(made, made && pointer);
  const type = withMemory(unknownType, runtimeMemory.get(row.gives));
  const many = withMemory(containerOf(type), { keeps: 'heap', relocates: true });
  const result = temporary(run, row.many ? many : type);
  result.value = row.many ? newValue('container') : (made ?? newUnknown());
  return result;
}

/** A block that lasts until it is freed by hand. */
export function allocate(run: Run, span: Span, what?: Loan['what']): Value {
  const heap = {};
  return newUnknown({ heap, loans: [newLoan(run, heap, span, what)] });
}

function resultOf(
  run: Run,
  { wraps, allocatedBy, lends, allocates, out }: Partial<LoanRow>,
  at: (position: Position) => Cell,
  span: Span,
): Value | undefined {
  if (allocates) return allocate(run, span, allocates);
  const onHeap = (cell: Cell) => (read(cell).heap ??= {});
  if (wraps !== undefined) {
    const data = decayed(run, at(wraps), span);
    const blocks = data.loans?.map(({ block }) => block) ?? [
      blockAround(at(wraps)) ?? onHeap(at(wraps)),
    ];
    for (const loan of data.loans ?? []) loan.served = true;
    const loans = blocks.map((block) => newLoan(run, block, span, 'buffer'));
    return newUnknown({ loans, borrows: 'tensor' });
  }
  if (allocatedBy !== undefined) {
    // The default allocator is none of the resources, and never ends.
    if (out === undefined && !resourceOf(read(at(allocatedBy)))) return undefined;
    const loans = [newLoan(run, onHeap(at(allocatedBy)), span, 'allocation')];
    return newUnknown({ loans, borrows: 'tensor' });
  }
  if (!lends) return undefined;
  const [owner, what] = [at(lends[0]), lends[1]];
  const { loans = [], borrows } = read(owner);
  const isWrapping = loans.some((loan) => loan.what === 'buffer');
  // The data of a tensor over a buffer is the buffer's, and outlasts the tensor.
  if (isWrapping)
    return newUnknown({
      loans: loans.filter((each) => each.what).map((each) => ({ ...each, served: false })),
    });
  if (borrows) readThrough(run, read(owner), span);
  const isOwned = lends[0] === 'object' ? !!owner.type.memory?.lends : ownsMemory(owner);
  const held = loans.filter((loan) => !loan.what).map(({ block }) => block);
  const blocks = isOwned ? [blockOf(owner)] : [onHeap(owner), ...held];
  return newUnknown({
    loans: blocks.map((block) => newLoan(run, block, span, what)),
    borrows: what === 'view' ? what : undefined,
  });
}

/** The block of the unseen object that a cell is a member of, or an element of such a member. */
function blockAround({ partOf, variable }: Cell): Block | undefined {
  const whole = variable ? undefined : partOf?.reachedThrough;
  const holder = whole?.type.memory ? whole : whole?.partOf?.reachedThrough;
  return holder?.type.memory?.keeps === 'unseen' ? blockOf(holder) : undefined;
}

/** The holder shares the tensor from now on, but not the buffer under it. */
function bind(holder: Cell, name: Cell, tensor: Cell): void {
  const { loans } = read(tensor);
  loseBlock(tensor);
  const { heap } = read(tensor);
  if (heap) heap.lost = true;
  const element = overwrite(Object.assign(addElement(holder), { slot: read(name).key }));
  element.value = newUnknown({
    loans: loans?.filter(({ what }) => what === 'buffer'),
    borrows: 'tensor',
  });
}
