import type { Command } from 'commander';
import { checkPaths } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface CheckOptions extends SettingFlags, OutputOptions {
  allowSkipped?: boolean;
}

export function addCheck(program: Command): void {
  withOutputOptions(withLoadOptions(program.command('check')))
    .description('load, run, unload and exit, to see whether a plugin survives its host')
    .argument('[library|folder...]', 'by default, the libraries of opvet.json')
    .option(
      '--allow-skipped',
      'pass even if checks were skipped because a runtime or the observer is missing',
    )
    .action(async (paths: string[], options: CheckOptions) => {
      const configuration = await configurationOf(options);
      const report = await interruptibly((signal) => checkPaths(paths, configuration, signal));
      const { checks } = report;
      const isWhole = options.allowSkipped ?? checks.every(({ lacks }) => !lacks);
      const ranAny = checks.some(({ status }) => status !== 'skipped');
      await conclude(asConfigured(report, configuration), options, isWhole && ranAny);
    });
}
