// What a report says besides its findings: all that was not checked, for a format with no place of its own for it.
import type { Check } from '../data/check';
import type { Library } from '../data/library';
import { qualifiedName } from '../data/operator';
import { programPath } from '../data/paths';
import { isUnjudged, unlistedNotes } from '../data/report';
import type { Report } from '../data/report';
import type { RunResult } from '../data/run';
import { hiddenNote, whyUnknown } from './outline';

export interface Notice {
  level: 'error' | 'warning' | 'note';
  text: string;
  path?: string;
  line?: number;
}

const warning = (path: string, text: string): Notice => ({ level: 'warning', text, path });
const note = (path: string, text: string): Notice => ({ level: 'note', text, path });

function ofLibrary({ path, status, notes, operators }: Library): Notice[] {
  const unknown = operators.flatMap((operator) =>
    operator.unknownAttributes
      ? `The attributes of ${qualifiedName(operator)} are not known: ${whyUnknown(operator.unknownAttributes)}.`
      : [],
  );
  return [
    ...(status === 'loaded' ? [] : [warning(path, `The library did not load (${status}).`)]),
    ...[...notes, ...new Set(unknown)].map((text) => note(path, text)),
  ];
}

const on = (name: string, runtime?: string) => (runtime ? `${name} on ${runtime}` : name);

function ofCheck({ library, status, reason = '', ...check }: Check): Notice[] {
  const name = on(check.name, check.runtime);
  if (status === 'passed') return reason ? [note(library, `Passed. ${name}: ${reason}`)] : [];
  const lead = status === 'skipped' ? 'Skipped' : 'Did not pass';
  return [warning(library, `${lead}. ${name}: ${reason}`)];
}

function ofRun(run: RunResult): Notice[] {
  const { library, status, reason = '' } = run;
  const operator = on(run.operator, run.runtime);
  if (status === 'passed') return reason ? [note(library, `Passed. ${operator}: ${reason}`)] : [];
  const idle = status === 'skipped' ? 'Skipped' : 'Did not run';
  return [warning(library, `${isUnjudged(run) ? idle : 'Did not pass'}. ${operator}: ${reason}`)];
}

function ofSubject(report: Report): Notice[] {
  const { models = [], program } = report;
  if (!program)
    return models.flatMap(({ path, notes }) =>
      unlistedNotes(notes, report).map((text) => note(path, text)),
    );
  const texts = [`The program ${program.ending}.`, ...unlistedNotes(program.notes, report)];
  return texts.map((text) => note(programPath(program.command), text));
}

export function noticesOf(report: Report): Notice[] {
  const { incomplete, skipped, libraries, checks, runs = [], hidden } = report;
  return [
    ...skipped.map(({ path, line, reason }) => ({ ...warning(path, `Skipped. ${reason}`), line })),
    ...checks.flatMap(ofCheck),
    ...runs.flatMap(ofRun),
    ...libraries.flatMap(ofLibrary),
    ...ofSubject(report),
    ...(hidden ? [{ level: 'note' as const, text: hiddenNote(hidden) }] : []),
    ...(incomplete ? [{ level: 'error' as const, text: incomplete }] : []),
  ];
}
