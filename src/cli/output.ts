import { Option } from 'commander';
import type { Command } from 'commander';
import { severities } from '../data/finding';
import type { Severity } from '../data/finding';
import type { Report } from '../data/report';
import { formatJson, reportJson } from '../report/json';
import { plainLine } from '../report/plain';
import type { TextOptions } from '../report/style';
import { formatText } from '../report/text';
import { checkOutputFiles, writeReportFile } from './output-files';

export const exitStatus = { clean: 0, findings: 1, couldNot: 2 };

export interface OutputOptions {
  format: 'text' | 'json' | 'sarif';
  output?: string;
  failOn: Severity;
}

export function withOutputOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'the form of the report')
        .choices(['text', 'json', 'sarif'])
        .default('text'),
    )
    .option('--output <file>', 'write the report to a file')
    .addOption(
      new Option('--fail-on <severity>', 'the mildest finding that fails the run')
        .choices(severities)
        .default('warning'),
    )
    .hook('preAction', checkOutputFiles);
}

export function write(text: string, { output }: OutputOptions): void {
  if (output === undefined) process.stdout.write(text);
  else writeReportFile(output, text);
}

function textOptions({ output }: OutputOptions): TextOptions {
  return {
    folder: process.cwd(),
    colour: output === undefined && process.stdout.isTTY && process.stdout.hasColors(),
  };
}

async function format(report: Report, options: OutputOptions): Promise<string> {
  if (options.format === 'sarif') return (await import('./sarif')).formatSarif(report);
  return options.format === 'json'
    ? formatJson(reportJson(report))
    : formatText(report, textOptions(options));
}

/** Repeats on standard error why a report is incomplete, unless the report is there to be read. */
export function tellCause({ incomplete = '' }: Report, options: OutputOptions): void {
  if (options.output !== undefined || options.format !== 'text')
    process.stderr.write(`opvet: ${plainLine(incomplete)}\n`);
}

/** Writes the report and sets the exit status. A job that was not done whole is never a pass. */
export async function conclude(report: Report, options: OutputOptions): Promise<void> {
  write(await format(report, options), options);
  const fails = (severity: Severity) =>
    severities.indexOf(severity) <= severities.indexOf(options.failOn);
  if (report.findings.some(({ severity }) => fails(severity)))
    process.exitCode = exitStatus.findings;
  else process.exitCode = report.incomplete ? exitStatus.couldNot : exitStatus.clean;
}
