import type { Command } from 'commander';
import { checkPaths } from '../engine/inspect-paths';
import { interruptibly } from './interruption';
import { loadSettings, withLoadOptions } from './load-options';
import type { LoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface CheckOptions extends LoadOptions, OutputOptions {
  allowSkipped?: boolean;
}

export function addCheck(program: Command, distFolder: string): void {
  withOutputOptions(withLoadOptions(program.command('check')))
    .description('load, run, unload and exit, to see whether a plugin survives its host')
    .argument('<library|folder...>')
    .option(
      '--allow-skipped',
      'pass even if checks were skipped for want of a runtime or the observer',
    )
    .action(async (paths: string[], options: CheckOptions) => {
      const report = await interruptibly((signal) =>
        checkPaths(distFolder, paths, loadSettings(options), signal),
      );
      const { checks } = report;
      const isWhole = options.allowSkipped ?? checks.every(({ lacks }) => !lacks);
      await conclude(report, options, isWhole && checks.some(({ status }) => status !== 'skipped'));
    });
}
