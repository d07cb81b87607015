import { Option } from 'commander';
import type { Command } from 'commander';
import { InputError } from '../data/input-error';
import { furtherRuntimes, runReports } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { againstOption, withLoadOptions } from './load-options';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';
import { askOf, withRunFlags } from './run-options';
import type { RunFlags } from './run-options';

interface RunOptions extends RunFlags, SettingFlags, OutputOptions {
  against?: string[];
  save?: string;
  overwrite?: boolean;
  debug?: boolean;
}

const tensorHelp = `
A tensor is values, such as '[[1,2],[3,4]]'; a shape to fill with values from 0 to 1, such as 3x5;
or a .npy or .pb file. Put int64: or another type before it to choose an overload. null leaves out an
optional input, or leaves an output uncompared.`;

async function run(paths: string[], options: RunOptions): Promise<void> {
  const { against, save, overwrite = false } = options;
  const ask = askOf(options);
  if (overwrite && save === undefined) throw new InputError('--overwrite needs --save FOLDER.');
  const configuration = await configurationOf(options);
  const { debugRun, reportOnRuns, checkSaveFolder, saveOutputs } = await runReports();
  if (options.debug) {
    process.exitCode = await debugRun(paths, ask, configuration);
    return;
  }

  if (against) {
    const { onEachRuntime } = await furtherRuntimes();
    const report = await interruptibly((signal) =>
      onEachRuntime(configuration, against, async (each) => {
        return (await reportOnRuns(paths, ask, each, signal)).report;
      }),
    );
    return conclude(asConfigured(report, configuration), options);
  }

  if (save !== undefined) checkSaveFolder(save);
  const { report, inputFiles } = await interruptibly((signal) =>
    reportOnRuns(paths, ask, configuration, signal),
  );
  try {
    if (save !== undefined) {
      const { saved, skipped } = saveOutputs(report.runs ?? [], save, overwrite, inputFiles);
      report.saved = saved;
      report.skipped.push(...skipped);
    }
  } catch (error) {
    report.incomplete = 'The outputs were not saved.';
    throw error;
  } finally {
    await conclude(asConfigured(report, configuration), options);
  }
}

export function addRun(program: Command): void {
  const command = withRunFlags(program.command('run'))
    .description('run an operator, a model or cases, and check the kernels for bugs')
    .argument('[library|folder...]', 'by default, the libraries of opvet.json')
    .option('--save <folder>', 'save each output there as a .npy file')
    .option('--overwrite', 'let --save replace files that are there')
    .addOption(
      new Option('--debug', "start gdb, stopped at the kernel's first line").conflicts([
        'save',
        'output',
      ]),
    )
    .addOption(againstOption().conflicts(['save', 'debug']))
    .addHelpText('after', tensorHelp);
  withOutputOptions(withLoadOptions(command)).action(run);
}
