// Tells, without a run, which functions may lend to the runtime or borrow from it.
import { apiTable, lendingWords, readingWords } from '../apis/onnxruntime-loans';
import { hasAny, longLivedClasses, runtimeAcquires } from '../apis/queries';
import { cached } from '../cached';
import type { FunctionDefinition } from '../syntax/syntax';
import type { Program } from './program';

/** How many of the project's functions may stand between a caller and a loan. */
const lenderDepth = 2;

/** Whether a function's own code makes a loan, or has the runtime read through one. */
export function handlesLoans({ words, parameters }: FunctionDefinition): boolean {
  return (
    hasAny(words, lendingWords, readingWords) ||
    parameters.some(({ type }) => type.name === apiTable && !type.reference && !type.pointers)
  );
}

/** Whether a function does so itself, or through those that it may call. */
export function leadsToLoans(
  program: Program,
  definition: FunctionDefinition,
  depth = lenderDepth,
): boolean {
  if (handlesLoans(definition)) return true;
  if (depth === 0) return false;
  return [...definition.words].some((word) =>
    cached(program.lenders, `${depth} ${word}`, () =>
      program.everywhere('functions', word).some((each) => leadsToLoans(program, each, depth - 1)),
    ),
  );
}

/** Whether a function may keep a pointer to a string, for a name or a path. */
export function pointsAtText({ words }: FunctionDefinition): boolean {
  return words.has('c_str');
}

export function mayBreakLoan(program: Program, definition: FunctionDefinition): boolean {
  if (!program.usesRuntime(definition.unit)) return false;
  if (leadsToLoans(program, definition)) return true;
  const opensModel = hasAny(definition.words, longLivedClasses, runtimeAcquires);
  if (!pointsAtText(definition)) return opensModel && definition.words.has('data');
  const owner = program.classOf(definition);
  const peers = owner ? program.methods(owner) : definition.unit.functions;
  return (
    opensModel ||
    peers.some(({ words }) => hasAny(words, readingWords, longLivedClasses, runtimeAcquires))
  );
}
