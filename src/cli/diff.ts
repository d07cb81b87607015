import type { Command } from 'commander';
import { buildComparisons } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { collect, withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface DiffOptions extends SettingFlags, OutputOptions {
  cases?: string[];
  model?: string[];
}

export function addDiff(program: Command): void {
  withOutputOptions(withLoadOptions(program.command('diff')))
    .description('tell what a new build adds, removes and breaks')
    .argument('<old>', 'a library, a folder of them, or a saved "inspect --format json"')
    .argument('<new>', 'the same')
    .option(
      '--cases <file>',
      "a cases file to run on both, in place of the project's (repeatable)",
      collect,
    )
    .option('--model <file|folder>', 'a model to run on both (repeatable)', collect)
    .action(async (old: string, latest: string, options: DiffOptions) => {
      const configuration = await configurationOf(options);
      const { reportOnDiff } = await buildComparisons();
      const files = { cases: options.cases, models: options.model };
      const report = await interruptibly((signal) =>
        reportOnDiff([old, latest], files, configuration, signal),
      );
      await conclude(asConfigured(report, configuration), options);
    });
}
