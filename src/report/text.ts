import { wasRefused } from '../data/check';
import { severities } from '../data/finding';
import type { Finding, Location, RelatedPlace, Severity } from '../data/finding';
import type { Library } from '../data/library';
import { skipLine, unlistedNotes } from '../data/report';
import type { Report } from '../data/report';
import { checksText } from './check-text';
import { diffParagraphs, diffSummary } from './diff-text';
import { libraryHeading, libraryText } from './library-text';
import { modelText } from './model-text';
import { countOf, hiddenNote } from './outline';
import { plainLine } from './plain';
import { runRows, runsText, statusCounts } from './run-text';
import { runtimeTable } from './runtime-table';
import { paint, printedLines, shortPath } from './style';
import type { Style, TextOptions } from './style';

const severityStyles: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };
const severityNouns: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  info: 'hint',
};

function place({ path, line, column }: Location, options: TextOptions): string {
  return [plainLine(shortPath(path, options)), line, column]
    .filter((part) => part !== undefined)
    .join(':');
}

/** What is wrong in a file that the user wrote, a line for each mistake. */
export function mistakesText(mistakes: RelatedPlace[], folder: string): string {
  const options = { folder, colour: false };
  return mistakes
    .map(({ location, message }) => `${place(location, options)}: ${message}`)
    .join('\n');
}

/** It gets a line of its own, from which it is easy to copy. */
const closingCommand = /^(.*?) (To repeat it: opvet run .*)$/s;

/** The first line has the form that compilers use, so terminals and problem matchers can link it. */
function findingText(
  { rule, severity, message, location, related, output }: Finding,
  options: TextOptions,
): string[] {
  const level = paint(severity, severityStyles[severity], options);
  const [, statement = message, repeat] = closingCommand.exec(message) ?? [];
  return [
    `${paint(place(location, options), 'bold', options)}: ${level}: ${plainLine(statement)} ${paint(`[${rule}]`, 'dim', options)}`,
    ...related.map((other) => `  ${place(other.location, options)}: ${plainLine(other.message)}`),
    ...printedLines(output, options).map((line) => `  ${line}`),
    ...(repeat ? [`  ${plainLine(repeat)}`] : []),
  ];
}

function subjectOf({ libraries, sourceFiles, program, models }: Report): string {
  if (models) return countOf(models.length, 'model');
  if (program) return `${plainLine(program.command[0] ?? '')}, which ${program.ending}`;
  if (sourceFiles !== undefined) return countOf(sourceFiles, 'file');
  return countOf(libraries.length, 'library', 'libraries');
}

/** "No findings" would read as a pass, so it is said only if every run passed. */
function runSummary({ runs = [], skipped, findings }: Report, counts: string[]): string {
  const unread = skipped.length > 0 ? `; ${countOf(skipped.length, 'file')} skipped` : '';
  const total = countOf(runs.length, 'run');
  if (runs.length > 0 && runs.every(({ status }) => status === 'passed'))
    return `${counts.join(', ') || 'No findings'} in ${total}${unread}.`;
  const lead = counts.length > 0 ? `${counts.join(', ')} in ` : '';
  return `${lead}${total}${runs.length > 0 ? `: ${statusCounts(runs, findings)}` : ''}${unread}.`;
}

function mishaps({ libraries, checks }: Report): string[] {
  // One that was only read is among the skipped files.
  const unloaded = libraries.filter(
    ({ status }) => !['loaded', 'not-loaded'].includes(status),
  ).length;
  const failed = checks.filter(({ status }) => status !== 'passed' && status !== 'skipped').length;
  return [
    ...(unloaded > 0 ? [`; ${countOf(unloaded, 'library', 'libraries')} did not load`] : []),
    ...(failed > 0 ? [`; ${countOf(failed, 'check')} did not pass`] : []),
  ];
}

function summary(report: Report): string {
  const counts = severities.flatMap((severity) => {
    const count = report.findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [countOf(count, severityNouns[severity])] : [];
  });
  if (report.compared) return diffSummary(report);
  if (report.runs && report.checks.length === 0) return runSummary(report, counts);
  const subjects = new Set(report.models?.map(({ path }) => path));
  const parts = report.skipped.filter(
    ({ path, line }) => report.program ?? line ?? subjects.has(path),
  ).length;
  const skipped = {
    file: report.skipped.length - parts,
    part: parts,
    check: report.checks.filter(({ status }) => status === 'skipped').length,
    operator: report.runs?.filter(({ status }) => status === 'skipped').length ?? 0,
  };
  const unchecked = Object.entries(skipped).map(([noun, count]) =>
    count > 0 ? `; ${countOf(count, noun)} skipped` : '',
  );
  const refused = report.runs?.filter(wasRefused).length ?? 0;
  if (refused > 0) unchecked.push(`; ${countOf(refused, 'case')} refused`);
  // With a rule off or turned down, nothing else in this line would tell of them.
  if (!report.findings.some(({ severity }) => severity !== 'info'))
    unchecked.push(...mishaps(report));
  return `${counts.join(', ') || 'No findings'} in ${subjectOf(report)}${unchecked.join('')}.`;
}

function settingsNote({ configuration }: Report, options: TextOptions): string[] {
  if (configuration === undefined) return [];
  return [paint(`Settings are from ${place({ path: configuration }, options)}.`, 'dim', options)];
}

function libraryParagraph(library: Library, report: Report, options: TextOptions): string[] {
  if (report.models) return [libraryHeading(library, options)];
  if (report.runtimes) return runtimeTable(library, report, options);
  const checks = report.checks.filter((check) => check.library === library.path);
  const runs = report.runs?.filter((run) => run.library === library.path);
  if (checks.length > 0) {
    const rows = runRows(runs ?? [], report.findings, options);
    const lines = checksText(library, checks, report.findings, options);
    return rows.length > 0 ? [...lines, '', ...rows] : lines;
  }
  if (!runs) return libraryText(library, options);
  return [libraryHeading(library, options), ...runsText(runs, report.findings, options)];
}

export function formatText(report: Report, options: TextOptions): string {
  const paragraphs = [
    ...(report.compared
      ? diffParagraphs(report, options)
      : report.libraries.map((library) => libraryParagraph(library, report, options))),
    ...(report.models ?? []).map((model) => modelText(model, options)),
    ...report.findings.map((finding) => findingText(finding, options)),
    report.skipped.map(({ path, line, reason }) =>
      skipLine({ path: place({ path }, options), line, reason: plainLine(reason) }),
    ),
    [
      ...unlistedNotes(report.program?.notes, report).map(plainLine),
      ...(report.saved?.map((path) => `Saved ${place({ path }, options)}`) ?? []),
      ...(report.runtimes ?? []).map(({ name, path }) =>
        paint(`${name} is ${place({ path }, options)}.`, 'dim', options),
      ),
      ...settingsNote(report, options),
      ...(report.hidden ? [hiddenNote(report.hidden)] : []),
      ...(report.incomplete ? [paint(plainLine(report.incomplete), 'yellow', options)] : []),
      summary(report),
    ],
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
