import type { Command } from 'commander';
import { distFile } from '../data/dist-file';
import { createReport } from '../data/report';
import { createInspector, loadSettingsOf } from '../engine';
import { formatJson } from '../report/json';
import { selfTestLines } from '../report/self-test-text';
import { configurationOf, withConfigOptions } from './configuration';
import type { SettingFlags } from './configuration';
import { interruptibly } from './interruption';
import { withSearchPathOption } from './load-options';
import { conclude, exitStatus, withOutputOptions, write } from './output';
import type { OutputOptions } from './output';

export function addSelfTest(program: Command): void {
  withOutputOptions(withSearchPathOption(withConfigOptions(program.command('self-test'))))
    .description('see whether Opvet can load libraries here, and why not')
    .action(async (options: OutputOptions & SettingFlags) => {
      const settings = loadSettingsOf(await configurationOf(options));
      const inspector = createInspector();
      const steps = await interruptibly((signal) => inspector.selfTest(settings, signal));
      const failure = steps.find(({ status }) => status === 'failed');
      if (options.format === 'sarif') {
        const skipped = steps
          .filter(({ status }) => status === 'skipped')
          .map(({ name, detail }) => ({ path: distFile(), reason: `${name}: ${detail}` }));
        await conclude(createReport({ skipped, incomplete: failure?.detail }), options);
        return;
      }
      const text = `${selfTestLines(steps).join('\n')}\n`;
      write(options.format === 'json' ? formatJson({ schemaVersion: 1, steps }) : text, options);
      process.exitCode = failure ? exitStatus.couldNot : exitStatus.clean;
    });
}
