import type { Command } from 'commander';
import { modelReports } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

export function addModel(program: Command): void {
  withOutputOptions(withLoadOptions(program.command('model')))
    .description('tell whether ONNX models will find their operators')
    .argument('<model|folder>', 'a model, or a folder of them')
    .argument('[model|library|folder...]', 'more .onnx files, and the libraries or their folders')
    .option(
      '--provider <name>',
      'an execution provider of the session, besides the CPU (repeatable)',
      (name, earlier: string[] | undefined) => [...(earlier ?? []), name],
    )
    .action(async (model: string, others: string[], options: SettingFlags & OutputOptions) => {
      const { reportOnModels } = await modelReports();
      const configuration = await configurationOf(options);
      const report = await interruptibly((signal) =>
        reportOnModels([model, ...others], configuration, signal),
      );
      await conclude(asConfigured(report, configuration), options);
    });
}
