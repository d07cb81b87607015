import type { Command } from 'commander';
import { wasRefused, wasRun } from '../data/check';
import type { Report } from '../data/report';
import { libraryChecks } from '../engine';
import { countOf } from '../report/outline';
import { plainLine } from '../report/plain';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { collect, withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface CheckOptions extends SettingFlags, OutputOptions {
  cases?: string[];
  model?: string[];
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
    .option('--require-run', 'fail if an operator was not run')
    .option(
      '--allow-skipped',
      'pass even if checks were skipped because a runtime or the observer is missing',
    )
    .action(async (paths: string[], options: CheckOptions) => {
      const configuration = await configurationOf(options);
      const { checkPaths } = await libraryChecks();
      const files = { cases: options.cases, models: options.model };
      const report = await interruptibly((signal) =>
        checkPaths(paths, configuration, signal, files),
      );
      const { checks, runs = [] } = report;
      const isWhole =
        (options.allowSkipped ?? checks.every(({ lacks }) => !lacks)) && !runs.some(wasRefused);
      const ranAny = checks.some(({ status }) => status !== 'skipped');
      const unmet = options.requireRun ? whatWasNotRun(report) : undefined;
      await conclude(asConfigured(report, configuration), options, isWhole && ranAny && !unmet);
      if (unmet) process.stderr.write(`opvet: ${unmet}, and --require-run was given.\n`);
    });
}
