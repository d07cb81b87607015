import type { Command } from 'commander';
import { interruptibly } from './interruption';
import { loadSettings, withLoadOptions } from './load-options';
import type { LoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

interface ModelOptions extends LoadOptions, OutputOptions {
  provider?: string[];
}

export function addModel(program: Command, distFolder: string): void {
  withOutputOptions(withLoadOptions(program.command('model')))
    .description('tell whether an ONNX model will find its operators')
    .argument('<model.onnx>')
    .argument('[library|folder...]')
    .option(
      '--provider <name>',
      'an execution provider of the session, besides the CPU (repeatable)',
      (name, earlier: string[] | undefined) => [...(earlier ?? []), name],
    )
    .action(async (model: string, libraries: string[], options: ModelOptions) => {
      const { reportOnModel } = await import('../engine/model/model-report');
      const job = { model, libraries, providers: options.provider };
      const report = await interruptibly((signal) =>
        reportOnModel(distFolder, job, loadSettings(options), signal),
      );
      await conclude(report, options);
    });
}
