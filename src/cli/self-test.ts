import type { Command } from 'commander';
import { createInspector } from '../engine/inspector';
import { createReport } from '../data/report';
import { formatJson } from '../report/json';
import { selfTestLines } from '../report/self-test-text';
import { interruptibly } from './interruption';
import { withSearchPathOption } from './load-options';
import { conclude, exitStatus, withOutputOptions, write } from './output';
import type { OutputOptions } from './output';

export function addSelfTest(program: Command, distFolder: string): void {
  withOutputOptions(withSearchPathOption(program.command('self-test')))
    .description('see whether Opvet can load libraries here, and why not')
    .action(async (options: OutputOptions & { searchPath?: string[] }) => {
      const inspector = createInspector({ distFolder });
      const steps = await interruptibly((signal) =>
        inspector.selfTest({ searchPaths: options.searchPath }, signal),
      );
      const works = steps.every(({ status }) => status !== 'failed');
      if (options.format === 'sarif') {
        await conclude(createReport({}), options, works);
        return;
      }
      const text = `${selfTestLines(steps).join('\n')}\n`;
      write(options.format === 'json' ? formatJson({ schemaVersion: 1, steps }) : text, options);
      process.exitCode = works ? exitStatus.clean : exitStatus.couldNot;
    });
}
