// The statements of a function that its runs should have come to, and did not.
import { loanNamesIn } from '../apis/lifetime-names';
import type { Program } from '../lookup/program';
import type { FunctionDefinition, Statement } from '../syntax/syntax';
import { statementsIn } from '../syntax/walk';

/** Whether a statement does something, and holds no other. */
export const isSimple = ({ kind }: Statement) => /^(expression|declare|return)$/.test(kind);

/** Dead code is left out, and so is what only a failed call of the runtime leads to. */
export function unreachedIn({ reached, ruledOut }: Program, body: Statement): Statement[] {
  const all = statementsIn(body);
  const targets = new Set(
    all.flatMap((each) => (each.kind === 'goto' && reached.has(each) ? each.label : [])),
  );
  const excused = new Set(
    [...all.filter((each) => ruledOut.has(each)), ...all.flatMap((each) => deadIn(each, targets))]
      .filter((each) => !reached.has(each))
      .flatMap(statementsIn),
  );
  return all.filter((each) => isSimple(each) && !reached.has(each) && !excused.has(each));
}

/** Those of them that lend to the runtime or borrow from it. */
export function unreachedLoans(program: Program, definition: FunctionDefinition): Statement[] {
  const { parsable } = definition.unit;
  return unreachedIn(program, program.bodyOf(definition)).filter(
    ({ span }) => loanNamesIn(parsable.slice(span.start, span.end)).length > 0,
  );
}

/** What follows a jump in a block, up to a label that a run has jumped to. */
function deadIn(block: Statement, targets: Set<string>): Statement[] {
  const dead: Statement[] = [];
  let hasLeft = false;
  for (const each of block.kind === 'block' ? block.statements : []) {
    if (each.kind === 'label' && targets.has(each.label)) hasLeft = false;
    if (hasLeft) dead.push(each);
    hasLeft ||= /^(return|goto|throw|break|continue)$/.test(each.kind) && !each.guard?.length;
  }
  return dead;
}
