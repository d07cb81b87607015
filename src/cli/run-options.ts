// The flags that say what `opvet run` is to run.
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { InputError } from '../data/input-error';
import type { RunAsk } from '../engine';
import { collect } from './load-options';

export interface RunFlags {
  op?: string;
  model?: string;
  cases?: string[];
  case?: string[];
  attr?: [name: string, text: string][];
  input?: string[];
  expect?: string[];
  outputCount?: number;
  rtol?: number;
  atol?: number;
}

/** A shell splits `[1, 2]` at the space, and the rest would be taken for a library. */
function whole(text: string): string {
  if (/\[.*,$/s.test(text)) throw new InvalidArgumentError('Put the whole list in quotes.');
  return text;
}

const addTensor = (text: string, earlier?: string[]) => collect(whole(text), earlier);

function once(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it only once.');
  return text;
}

function addAttribute(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  if (earlier.some(([other]) => other === name))
    throw new InvalidArgumentError('That attribute is given twice.');
  return [...earlier, [name, value.startsWith('[') ? whole(value) : value]];
}

function tolerance(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (value >= 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give a number of 0 or more, such as 1e-3.');
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function withRunFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--op <[domain::]name>', 'run this operator, with no model')
        .argParser(once)
        .conflicts(['model', 'cases', 'case']),
    )
    .addOption(
      new Option('--model <file|folder>', "run a model, or a folder in ONNX's test layout")
        .argParser(once)
        .conflicts('cases'),
    )
    .option('--cases <file>', "run this file's cases, not all the project's (repeatable)", collect)
    .option('--case <name>', 'run only this case or data set (repeatable)', collect)
    .option(
      '--attr <name=value>',
      'an attribute: JSON, or else a string (repeatable)',
      addAttribute,
    )
    .option('--input <[name=]tensor>', 'the next input; with none, they are made up', addTensor)
    .option('--expect <[name=]tensor>', 'what the next output should be', addTensor)
    .option('--output-count <count>', 'how many outputs a variadic operator is asked for', count)
    .option('--rtol <number>', 'the relative tolerance (default: by element type)', tolerance)
    .option('--atol <number>', 'the absolute tolerance (default: by element type)', tolerance);
}

export function askOf(flags: RunFlags): RunAsk {
  const { op, model, input = [], expect = [], rtol, atol } = flags;
  if (op === undefined && (flags.attr ?? flags.outputCount) !== undefined)
    throw new InputError(
      `${flags.attr ? '--attr' : '--output-count'} needs an operator. Add --op NAME.`,
    );
  if ((op ?? model ?? flags.case) === undefined && input.length + expect.length > 0)
    throw new InputError(
      'Say what the tensors are for: add --op NAME, --model FILE or --case NAME.',
    );
  return {
    operator: op,
    model,
    casesFiles: flags.cases ?? [],
    caseNames: flags.case ?? [],
    attributes: Object.fromEntries(flags.attr ?? []),
    inputs: input,
    expect,
    outputs: flags.outputCount,
    tolerance: {
      ...(rtol !== undefined && { relative: rtol }),
      ...(atol !== undefined && { absolute: atol }),
    },
  };
}
