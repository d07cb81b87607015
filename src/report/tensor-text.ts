// The tensors of a run, for a terminal.
import { withCommas } from '../data/numbers';
import type { RunOutput, RunResult } from '../data/run';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { positionOf } from '../tensors/elements';
import {
  describeTensor,
  formatElement,
  formatShape,
  formatTensor,
  summarizeTensor,
} from '../tensors/format';
import { plainLine, plainLines } from './plain';
import { paint } from './style';
import type { TextOptions } from './style';

/** The eye can compare two tensors of this many elements. */
const glance = 32;
const mostListed = 6;
const widestLabel = 40;
const widestInline = 80;

interface Row {
  label: string;
  tensor?: Tensor;
  /** Whether to give a summary in place of the values. */
  isBrief?: boolean;
  unwritten?: Uint8Array;
  aside?: string;
  below?: string[];
}

const isLarge = (tensor?: Tensor) => elementCount(tensor?.shape ?? []) > glance;

/** What an unwritten element holds is chance. */
const elementText = (unwritten?: Uint8Array) => (tensor: Tensor, index: number) =>
  unwritten?.[index] ? '?' : formatElement(tensor, index);

function table(rows: string[][]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}

/** The first elements that differ. A large tensor's corners would seldom show them. */
function wrongElements(output: RunOutput): string[] | undefined {
  const { tensor, expected, difference, unwritten } = output;
  if (!tensor || !expected || difference?.in !== 'values' || !isLarge(tensor)) return undefined;
  const listed: string[][] = [];
  for (let at = -1; listed.length < Math.min(difference.count, mostListed);) {
    at = difference.wrong.indexOf(1, at + 1);
    const place = formatShape(positionOf(tensor.shape, at));
    listed.push([place, elementText(unwritten)(tensor, at), formatElement(expected, at)]);
  }
  const rest = difference.count - listed.length;
  return [
    ...table([['element', 'is', 'expected'], ...listed]),
    ...(rest > 0 ? [`and ${withCommas(rest)} more`] : []),
  ];
}

function outputRows(output: RunOutput, isBrief: boolean): Row[] {
  const { name: label, tensor, expected, difference, unwritten } = output;
  const gaps = unwritten?.reduce((sum, flag) => sum + flag, 0) ?? 0;
  const aside = [
    tensor && expected && !difference && 'as expected',
    gaps > 0 && `${withCommas(gaps)} never written`,
  ]
    .filter(Boolean)
    .join(', ');
  const below = wrongElements(output);
  const row = { label, tensor, unwritten, aside, below, isBrief: isBrief || below !== undefined };
  return [
    row,
    ...(difference && !below ? [{ label: 'expected', tensor: expected, isBrief: true }] : []),
  ];
}

function valueLines({ tensor, unwritten, isBrief }: Row): string[] {
  if (!tensor) return [];
  if (isBrief && isLarge(tensor)) return unwritten ? [] : [summarizeTensor(tensor)];
  return plainLines(formatTensor(tensor, elementText(unwritten)));
}

/** The inputs that Opvet made up, and the outputs. `isBrief` keeps a large one to a line. */
export function tensorsText(run: RunResult, isBrief: boolean, options: TextOptions): string[] {
  const guessed = run.inputsFrom === 'guess' ? run.inputs : [];
  const rows: Row[] = [
    ...guessed.map((tensor, index) => ({ label: `input ${index}`, tensor, isBrief: true })),
    ...run.outputs.flatMap((output) => outputRows(output, isBrief)),
  ];
  const width = rows.reduce((widest, { label }) => Math.max(widest, plainLine(label).length), 0);
  return rows.flatMap((row) => {
    const { label, tensor, aside = '', below = [] } = row;
    const name = plainLine(label).padEnd(Math.min(width, widestLabel));
    const kind = tensor ? describeTensor(tensor) : 'no tensor';
    const values = valueLines(row);
    const isInline = values.length === 1 && `${name}${kind}${values[0]}`.length < widestInline;
    const parts = [name, paint(kind, 'blue', options), isInline && values[0]];
    return [
      [...parts, paint(aside, 'dim', options)].filter(Boolean).join('  '),
      ...[...(isInline ? [] : values), ...below].map((line) => `  ${line}`),
    ];
  });
}
