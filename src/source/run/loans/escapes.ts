// After a function has run: the loans that it leaves behind, with their owners gone.
import { readingWords } from '../../apis/onnxruntime-loans';
import { hasAny } from '../../apis/queries';
import { type FunctionDefinition, isConstructor } from '../../syntax/syntax';
import { type Cell, unowned } from '../cells';
import { end } from '../ownership';
import type { Run } from '../run';
import { asInstance, type Instance } from '../values';
import { isBroken } from './blocks';
import { borrowersIn, reportLoan } from './uses';

const readerLimit = 3;

/** What is returned, or was kept and never read, is surely meant to be read later. */
export function reportEscapedLoans(run: Run, result: Cell, lasting: Cell[]): void {
  const returned = borrowersIn([result]);
  for (const cell of [...returned, ...(run.path.bailedOut ? [] : borrowersIn(lasting))]) {
    const { value } = cell;
    if (!value || value.mayBeCopy) continue;
    const outcome = returned.includes(cell) ? 'returned' : 'kept';
    for (const loan of value.loans ?? []) {
      if (cell === result || !loan.served)
        reportLoan(run, loan, outcome, undefined, asInstance(value)?.storedAt);
    }
  }
}

/** Runs the functions that may read what dangles in members and globals, as a user would next. */
export function runReaders(run: Run, root: FunctionDefinition, self: Instance | undefined): void {
  if (run.path.bailedOut) return;
  const holders = [...(self?.fields?.values() ?? []), ...run.statics.values()];
  const names = holders.flatMap((cell) =>
    borrowersIn([cell]).some(({ value }) => value && isBroken(value))
      ? (cell.variable?.name ?? [])
      : [],
  );
  const needsAllocator = borrowersIn([unowned(self)]).some(({ value }) =>
    value?.loans?.some(({ what }) => what === 'allocation'),
  );
  for (const reader of readersOf(run, root, names))
    run.invoke(reader, { span: reader.span, arguments: [], self });
  if (self?.definition && needsAllocator) end(run, self, self.definition.span, 'call');
}

/** The outermost functions beside `root` that lead to one of the names. */
function readersOf(
  { program }: Run,
  root: FunctionDefinition,
  names: string[],
): FunctionDefinition[] {
  if (names.length === 0) return [];
  const owner = program.classOf(root);
  const peers = owner
    ? program.methods(owner)
    : root.unit.functions.filter((each) => each.form === 'function' && !program.classOf(each));
  const readers = new Set(peers.filter(({ words }) => names.some((name) => words.has(name))));
  for (const { name } of readers)
    for (const each of peers) if (each.words.has(name)) readers.add(each);
  const isCalled = (callee: FunctionDefinition) =>
    peers.some(
      (each) => each !== callee && each.words.has(callee.name) && each.name !== callee.name,
    );
  return [...readers]
    .filter((each) => each !== root && !isConstructor(each) && !each.name.startsWith('~'))
    .filter((each) => !isCalled(each) && !each.words.has(root.name))
    .sort(
      (left, right) =>
        Number(hasAny(right.words, readingWords)) - Number(hasAny(left.words, readingWords)),
    )
    .slice(0, readerLimit);
}
