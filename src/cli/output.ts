import { writeFileSync } from 'node:fs';
import { Option } from 'commander';
import type { Command } from 'commander';
import { InputError, messageOf } from '../model/input-error';
import type { Report } from '../model/report';
import { formatJson } from '../report/json';
import type { TextOptions } from '../report/style';
import { formatText } from '../report/text';

export const exitStatus = { clean: 0, findings: 1, couldNot: 2 };

export interface OutputOptions {
  format: 'text' | 'json';
  output?: string;
}

export function withOutputOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'the form of the report')
        .choices(['text', 'json'])
        .default('text'),
    )
    .option('--output <file>', 'write the report to a file');
}

export function write(text: string, { output }: OutputOptions): void {
  if (output === undefined) {
    process.stdout.write(text);
    return;
  }
  try {
    writeFileSync(output, text);
  } catch (error) {
    throw new InputError(`Cannot write the report to ${output}: ${messageOf(error)}`);
  }
}

export function textOptions({ output }: OutputOptions): TextOptions {
  return {
    folder: process.cwd(),
    colour: output === undefined && process.stdout.isTTY && process.stdout.hasColors(),
  };
}

/** Writes the report and sets the exit status. Checking nothing is never a pass. */
export function conclude(report: Report, options: OutputOptions, checkedAnything: boolean): void {
  write(
    options.format === 'json' ? formatJson(report) : formatText(report, textOptions(options)),
    options,
  );
  if (report.findings.some(({ severity }) => severity !== 'info'))
    process.exitCode = exitStatus.findings;
  else process.exitCode = checkedAnything ? exitStatus.clean : exitStatus.couldNot;
}
