// Runs of operators, as rows, and with their tensors.
import type { Finding } from '../data/finding';
import { withCommas } from '../data/numbers';
import { isNamedByPlace } from '../data/output-name';
import type { RunOutput, RunResult, RunStatus } from '../data/run';
import type { Tensor } from '../data/tensor';
import { describeTensor, formatTensor } from '../tensors/format';
import { plainLine, plainLines } from './plain';
import { paint } from './style';
import type { Style, TextOptions } from './style';

const styles: Record<RunStatus, Style> = {
  passed: 'green',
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

const titleOf = (run: RunResult) =>
  plainLine(run.case === undefined ? run.operator : `${run.operator} "${run.case}"`);

const origins = { guess: 'on made-up inputs', model: "on the model's shapes", user: undefined };

/** A run that went wrong is explained by its finding, if that is among those shown. */
function reasonOf({ status, reason = '', findings }: RunResult, shown: Finding[]): string {
  const isExplained =
    status !== 'passed' &&
    findings.some(
      ({ key, severity, message }) =>
        (severity !== 'info' || message === reason) && shown.some((each) => each.key === key),
    );
  return isExplained ? '' : reason;
}

const titleWidth = (runs: RunResult[]) =>
  runs.reduce((width, run) => Math.max(width, Math.min(titleOf(run).length, widestAlignment)), 0);

function heading(run: RunResult, width: number, options: TextOptions, reason = ''): string {
  const { status, microseconds, inputsFrom = 'user' } = run;
  const time = microseconds === undefined ? undefined : durationText(microseconds);
  const origin = status === 'skipped' ? undefined : origins[inputsFrom];
  const aside = [[time, origin].filter(Boolean).join(' '), plainLine(reason)].filter(Boolean);
  const parts = [
    paint(status.padEnd(9), styles[status], options),
    titleOf(run).padEnd(width),
    paint(aside.join('. '), 'dim', options),
  ];
  return `  ${parts.join('  ')}`.trimEnd();
}

/** One line for each run. */
export function runRows(runs: RunResult[], findings: Finding[], options: TextOptions): string[] {
  const width = titleWidth(runs);
  return runs.map((run) => heading(run, width, options, reasonOf(run, findings)));
}

interface TensorRow {
  label: string;
  tensor?: Tensor;
  aside?: string;
}

function outputRows(output: RunOutput, index: number): TensorRow[] {
  const { name, tensor, expected, difference, unwritten } = output;
  const label = isNamedByPlace(output, index) ? `output ${index}` : name;
  const gaps = unwritten?.reduce((sum, flag) => sum + flag, 0) ?? 0;
  const asides = [
    tensor && expected && !difference && 'as expected',
    gaps > 0 && `${withCommas(gaps)} never written`,
  ];
  return [
    { label, tensor, aside: asides.filter(Boolean).join(', ') },
    ...(difference ? [{ label: 'expected', tensor: expected }] : []),
  ];
}

function tensorLines(rows: TensorRow[], options: TextOptions): string[] {
  const width = rows.reduce((widest, { label }) => Math.max(widest, plainLine(label).length), 0);
  return rows.flatMap(({ label, tensor, aside = '' }) => {
    const name = plainLine(label).padEnd(Math.min(width, widestAlignment));
    const kind = tensor ? describeTensor(tensor) : 'no tensor';
    const values = tensor ? plainLines(formatTensor(tensor)) : [];
    const isInline = values.length === 1 && `${name}${kind}${values[0]}`.length < 80;
    const parts = [name, paint(kind, 'blue', options), isInline && values[0]];
    return [
      [...parts, paint(aside, 'dim', options)].filter(Boolean).join('  '),
      ...(isInline ? [] : values.map((line) => `  ${line}`)),
    ];
  });
}

/** Each run with its outputs, and with the inputs that Opvet made up. */
export function runsText(runs: RunResult[], findings: Finding[], options: TextOptions): string[] {
  const width = titleWidth(runs);
  return runs.flatMap((run) => {
    const guessed = run.inputsFrom === 'guess' ? run.inputs : [];
    const rows = [
      ...guessed.map((tensor, index) => ({ label: `input ${index}`, tensor })),
      ...run.outputs.flatMap(outputRows),
    ];
    const reason = reasonOf(run, findings);
    const style = run.status === 'passed' ? 'dim' : 'bold';
    const told = reason ? plainLines(reason).map((line) => paint(line, style, options)) : [];
    const details = [...tensorLines(rows, options), ...told];
    return [heading(run, width, options), ...details.map((line) => indent + line)];
  });
}

/** Such as `2 passed, 1 skipped`. */
export function statusCounts(runs: RunResult[]): string {
  return Object.keys(styles)
    .flatMap((status) => {
      const count = runs.filter((run) => run.status === status).length;
      return count > 0 ? `${withCommas(count)} ${status.replace('-', ' ')}` : [];
    })
    .join(', ');
}
