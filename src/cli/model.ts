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
    .description('tell whether an ONNX model will find its operators')
    .argument('<model.onnx>')
    .argument('[library|folder...]')
    .option(
      '--provider <name>',
      'an execution provider of the session, besides the CPU (repeatable)',
      (name, earlier: string[] | undefined) => [...(earlier ?? []), name],
    )
    .action(async (model: string, libraries: string[], options: SettingFlags & OutputOptions) => {
      const { reportOnModel } = await modelReports();
      const configuration = await configurationOf(options);
      const report = await interruptibly((signal) =>
        reportOnModel(model, libraries, configuration, signal),
      );
      await conclude(asConfigured(report, configuration), options);
    });
}
