// The code that bears on a lifetime and that the analysis passed over. Silence there would read as a pass.
import type { SkippedLine } from '../../data/report';
import { lifetimeNamesIn, loanNamesIn } from '../apis/lifetime-names';
import type { Program } from '../lookup/program';
import type { FunctionDefinition, Gap, Unit } from '../syntax/syntax';
import { contains, locate, type Span, textOf } from '../syntax/text';
import { expressionsIn, statementsIn } from '../syntax/walk';
import { namesLifetime } from './roots';
import { isSimple, unreachedIn, unreachedLoans } from './unreached';

const reasons: Record<Gap['cause'], string> = {
  syntax: 'This code could not be parsed, so its use of the runtime was not checked.',
  branch: 'This #if branch splits a statement, so its use of the runtime was not checked.',
  path: 'No path that Opvet followed reaches this code, so its use of the runtime was not checked.',
  encoding:
    'This line is not valid in the encoding that was used, and its backslash may be half of a character. ' +
    'The code around it was not checked. Name the encoding with --encoding, in opvet.json or in files.encoding.',
};

/** The first gap of each function, and those outside functions. The unit's runs must be over. */
export function skippedLinesOf(program: Program, unit: Unit): SkippedLine[] {
  if (!program.usesRuntime(unit)) return [];
  const inFunctions = unit.functions
    .filter((each) => each.form === 'function')
    .flatMap((each) => gapsOf(program, each).slice(0, 1));
  const causes = new Map(
    [...inFunctions, ...unit.gaps.flatMap((gap) => narrowed(unit, gap))].map(({ span, cause }) => [
      locate(span).line,
      cause,
    ]),
  );
  return Array.from(causes, ([line, cause]) => ({ line, reason: reasons[cause] })).sort(
    (left, right) => left.line - right.line,
  );
}

const mayHoldLambda = /\]\s*[({<a-z-]/;

function gapsOf(program: Program, definition: FunctionDefinition): Gap[] {
  const { unit } = definition;
  const isLender = program.lenders.has(definition);
  if (!isLender && namesIn(unit, definition.body).length === 0) return [];
  const body = program.bodyOf(definition);
  const wasRun = program.reached.has(body) && namesLifetime(program, definition);
  const statements = statementsIn(body);
  const parsed = statements
    .filter((each) => isSimple(each) && !each.unread)
    .map(({ span }) => span);
  return [
    ...statements.flatMap(({ unread }) =>
      unread ? narrowed(unit, { span: unread, cause: 'syntax' }, parsed) : [],
    ),
    ...(wasRun ? unreachedIn(program, body) : []).flatMap(({ span }) =>
      narrowed(unit, { span, cause: 'path' }),
    ),
    ...(isLender ? unreachedLoans(program, definition) : []).map(({ span }): Gap => ({
      span,
      cause: 'path',
    })),
    ...(mayHoldLambda.test(textOf(definition.body)) ? expressionsIn(body) : []).flatMap((each) =>
      each.kind === 'lambda' ? gapsOf(program, each.definition) : [],
    ),
  ];
}

/** A gap at its first name of a lifetime, if it has one outside the parts that were parsed. */
function narrowed(unit: Unit, gap: Gap, parsed: Span[] = []): Gap[] {
  const { span, cause, twin } = gap;
  if (cause === 'encoding') return [gap];
  const loans = cause === 'syntax' ? loanNamesIn(unit.parsable.slice(span.start, span.end)) : [];
  const first = [...namesIn(unit, span, twin && unit.code), ...loans]
    .map((offset) => ({ ...span, start: span.start + offset, end: span.start + offset + 1 }))
    .find((name) => !parsed.some((each) => contains(each, name)));
  // Branches that both name a lifetime are one statement spelled for two systems.
  if (!first || (twin && namesIn(unit, twin).length > 0)) return [];
  return [{ cause, span: first }];
}

function namesIn(unit: Unit, { start, end }: Span, code = unit.parsable): number[] {
  return lifetimeNamesIn(code.slice(start, end), unit.runtimeNamespaces.size === 0);
}
