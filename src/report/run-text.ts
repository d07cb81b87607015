// Runs of operators, as rows, and with their tensors.
import type { Finding } from '../data/finding';
import { gapOfStrings } from '../data/kernel';
import { withCommas } from '../data/numbers';
import type { RunResult, RunStatus } from '../data/run';
import { plainLine, plainLines } from './plain';
import { paint, printedLines } from './style';
import type { Style, TextOptions } from './style';
import { tensorsText } from './tensor-text';

type Label = RunStatus | 'doubtful';

export const labelStyles: Record<Label, Style> = {
  passed: 'green',
  doubtful: 'yellow',
  failed: 'red',
  crashed: 'red',
  'timed-out': 'red',
  skipped: 'yellow',
};

const widestAlignment = 40;
/** The width of a status, and of the space around it. */
const indent = ' '.repeat(13);

/** Such as `3.1 µs` or `12 ms`. */
export function durationText(microseconds: number): string {
  const rounded = Number(microseconds.toPrecision(microseconds < 10 ? 2 : 3));
  if (rounded < 1e3) return `${rounded} µs`;
  return rounded < 1e6 ? `${rounded / 1e3} ms` : `${rounded / 1e6} s`;
}

const origins = { guess: 'on made-up inputs', model: "on the model's shapes", user: undefined };

const isAmong = (findings: Finding[], { key }: Finding) =>
  findings.some((each) => each.key === key);

const joined = (parts: (string | undefined)[], between: string) =>
  parts.filter(Boolean).join(between);

/** A reason that is only the start of a finding which is shown would say nothing new. */
export function reasonOf({ reason = '', findings }: RunResult, shown: Finding[]): string {
  const isTold = findings.some((each) => each.message.startsWith(reason) && isAmong(shown, each));
  return isTold ? '' : reason;
}

/** A crash's finding has that text already. */
function printedOf({ printed, findings }: RunResult, shown: Finding[]): string | undefined {
  return findings.some((each) => each.output === printed && isAmong(shown, each))
    ? undefined
    : printed;
}

const nameOf = (run: RunResult) =>
  run.case === undefined ? run.operator : `${run.operator} "${run.case}"`;

/** Gives titles of one width. Overloads are told apart by the types that they ran on. */
export function titlesOf(runs: RunResult[]): string[] {
  const names = runs.map(nameOf);
  const titles = runs.map((run) => {
    const name = nameOf(run);
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    const types = run.inputs.map((input) => input?.type ?? 'none').join(', ');
    return plainLine(isShared && types ? `${name} (${types})` : name);
  });
  const width = titles.reduce((widest, { length }) => Math.max(widest, length), 0);
  return titles.map((title) => title.padEnd(Math.min(width, widestAlignment)));
}

/** They lead the reader from a row to its findings. */
function rulesOf({ findings }: RunResult, shown: Finding[]): string {
  const rules = shown
    .filter((finding) => isAmong(findings, finding))
    .map(({ rule, severity }) => (severity === 'info' ? `hint: ${rule}` : rule));
  return rules.length > 0 ? `[${[...new Set(rules)].join(', ')}]` : '';
}

/** "Passed" would hide a hint, such as of a crash on an awkward size. One on an attribute is not about the kernel. */
export function labelOf({ status, findings }: RunResult, shown: Finding[]): Label {
  const hasHint = findings.some(
    (each) => each.rule !== 'attribute-mismatch' && isAmong(shown, each),
  );
  return status === 'passed' && hasHint ? 'doubtful' : status;
}

function heading(
  run: RunResult,
  title: string,
  shown: Finding[],
  options: TextOptions,
  reason = '',
): string {
  const { status, microseconds, inputsFrom = 'user' } = run;
  const time = microseconds === undefined ? undefined : durationText(microseconds);
  const origin = status === 'skipped' ? undefined : origins[inputsFrom];
  const told = joined([joined([time, origin], ' '), plainLine(reason)], '. ');
  const label = labelOf(run, shown);
  const parts = [
    paint(label.padEnd(9), labelStyles[label], options),
    title,
    paint(joined([told, rulesOf(run, shown)], '  '), 'dim', options),
  ];
  return `  ${parts.join('  ')}`.trimEnd();
}

/** One line for each run. What holds for all strings is said once, below them. */
export function runRows(runs: RunResult[], findings: Finding[], options: TextOptions): string[] {
  const titles = titlesOf(runs);
  const rows = runs.map((run, index) => {
    const reason = joined(
      reasonOf(run, findings)
        .split(gapOfStrings)
        .map((part) => part.trim()),
      ' ',
    );
    return heading(run, titles[index] ?? '', findings, options, reason);
  });
  const hasStrings = runs.some(({ reason }) => reason?.includes(gapOfStrings));
  return hasStrings ? [...rows, `  ${paint(gapOfStrings, 'dim', options)}`] : rows;
}

/** Each run with its outputs, and with the inputs that Opvet made up. */
export function runsText(runs: RunResult[], findings: Finding[], options: TextOptions): string[] {
  const titles = titlesOf(runs);
  return runs.flatMap((run, index) => {
    const isPassed = run.status === 'passed';
    const whole = reasonOf(run, findings);
    // What was not checked reads best as a list.
    const reason = isPassed ? whole.replace(/(?<=\.) (?=[A-Z])/g, '\n') : whole;
    const style = isPassed ? 'dim' : 'bold';
    const details = [
      ...printedLines(printedOf(run, findings), options),
      ...tensorsText(run, runs.length > 1, options),
      ...(reason ? plainLines(reason).map((line) => paint(line, style, options)) : []),
    ];
    return [
      heading(run, titles[index] ?? '', findings, options),
      ...details.map((line) => indent + line),
    ];
  });
}

/** Such as `2 passed, 1 skipped`. */
export function statusCounts(runs: RunResult[], shown: Finding[]): string {
  const labels = runs.map((run) => labelOf(run, shown));
  return Object.keys(labelStyles)
    .flatMap((status) => {
      const count = labels.filter((label) => label === status).length;
      return count > 0 ? `${withCommas(count)} ${status.replace('-', ' ')}` : [];
    })
    .join(', ');
}
