import type { Command } from 'commander';
import { createReport } from '../data/report';
import { ruleList } from '../engine';
import { formatJson } from '../report/json';
import { conclude, withOutputOptions, write } from './output';
import type { OutputOptions } from './output';

export function addRules(program: Command): void {
  withOutputOptions(program.command('rules'))
    .description('list the rules')
    .action(async (options: OutputOptions) => {
      // A SARIF log describes the rules whether or not it has results.
      if (options.format === 'sarif') {
        await conclude(createReport({}), options);
        return;
      }
      const width = Math.max(...ruleList.map(({ id }) => id.length));
      const table = ruleList.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}\n`).join('');
      write(
        options.format === 'json' ? formatJson({ schemaVersion: 1, rules: ruleList }) : table,
        options,
      );
    });
}
