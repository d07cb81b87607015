import type { Command } from 'commander';
import { inspectPaths } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

export function addInspect(program: Command): void {
  withOutputOptions(withLoadOptions(program.command('inspect')))
    .description('list what libraries register, or explain why they do not load')
    .argument('[library|folder...]', 'by default, the libraries of opvet.json')
    .action(async (paths: string[], options: SettingFlags & OutputOptions) => {
      const configuration = await configurationOf(options);
      const report = await interruptibly((signal) => inspectPaths(paths, configuration, signal));
      await conclude(asConfigured(report, configuration), options);
    });
}
