import type { Command } from 'commander';
import { inspectPaths } from '../engine/inspect-paths';
import { interruptibly } from './interruption';
import { loadSettings, withLoadOptions } from './load-options';
import type { LoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';

export function addInspect(program: Command, distFolder: string): void {
  withOutputOptions(withLoadOptions(program.command('inspect')))
    .description('list what libraries register, or explain why they do not load')
    .argument('<library|folder...>')
    .action(async (paths: string[], options: LoadOptions & OutputOptions) => {
      const report = await interruptibly((signal) =>
        inspectPaths(distFolder, paths, loadSettings(options), signal),
      );
      await conclude(report, options);
    });
}
