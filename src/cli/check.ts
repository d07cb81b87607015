import type { Command } from 'commander';
import { wasRefused, wasRun } from '../data/check';
import type { Report } from '../data/report';
import { furtherRuntimes, libraryChecks } from '../engine';
import { countOf } from '../report/outline';
import { plainLine } from '../report/plain';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { againstOption, collect, withLoadOptions } from './load-options';
import { conclude, tellCause, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface CheckOptions extends SettingFlags, OutputOptions {
  cases?: string[];
  model?: string[];
  against?: string[];
  requireRun?: boolean;
  allowSkipped?: boolean;
}

const mostNamed = 5;

/** Why `--require-run` is not met. The operators of a library that was not loaded are not even known. */
function whatWasNotRun({ runs = [], libraries }: Report): string | undefined {
  const idle = runs.filter((run) => !wasRun(run));
  if (idle.length > 0) {
    const names = [...new Set(idle.map(({ operator }) => plainLine(operator)))];
    const more = names.length > mostNamed ? [`${names.length - mostNamed} more`] : [];
    return `${[...names.slice(0, mostNamed), ...more].join(', ')} did not run`;
  }
  const unloaded = libraries.filter(({ status }) => status !== 'loaded').length;
  return unloaded > 0 ? `${countOf(unloaded, 'library', 'libraries')} did not load` : undefined;
}

function whyIncomplete(report: Report, options: CheckOptions): string | undefined {
  const { checks, runs = [] } = report;
  if (checks.every(({ status }) => status === 'skipped')) return 'No check could be run.';
  if (runs.some(wasRefused)) return 'A case was refused, so its operator did not run on it.';
  return !options.allowSkipped && checks.some(({ lacks }) => lacks)
    ? 'Some checks could not be run here. To pass without them, add --allow-skipped.'
    : undefined;
}

export function addCheck(program: Command): void {
  withOutputOptions(withLoadOptions(program.command('check')))
    .description('run each operator, unload and exit, to find the bugs in a plugin')
    .argument('[library|folder...]', 'by default, the libraries of opvet.json')
    .option('--cases <file>', "a cases file to use in place of the project's (repeatable)", collect)
    .option(
      '--model <file>',
      'an ONNX model whose nodes give attributes and shapes (repeatable)',
      collect,
    )
    .addOption(againstOption())
    .option('--require-run', 'fail if an operator was not run')
    .option(
      '--allow-skipped',
      'pass even if checks were skipped because a runtime or the observer is missing',
    )
    .action(async (paths: string[], options: CheckOptions) => {
      const configuration = await configurationOf(options);
      const { checkPaths } = await libraryChecks();
      const { onEachRuntime } = await furtherRuntimes();
      const files = { cases: options.cases, models: options.model };
      const report = await interruptibly((signal) =>
        onEachRuntime(configuration, options.against ?? [], (each) =>
          checkPaths(paths, each, signal, files),
        ),
      );
      const unmet = options.requireRun ? whatWasNotRun(report) : undefined;
      report.incomplete = unmet
        ? `${unmet}, and --require-run was given.`
        : whyIncomplete(report, options);
      await conclude(asConfigured(report, configuration), options);
      if (unmet) tellCause(report, options);
    });
}
