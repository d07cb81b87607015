import type { Command } from 'commander';
import { ruleList } from '../engine/rule-list';
import { formatJson } from '../report/json';
import { withOutputOptions, write } from './output';
import type { OutputOptions } from './output';

export function addRules(program: Command): void {
  withOutputOptions(program.command('rules'))
    .description('list the rules')
    .action((options: OutputOptions) => {
      const width = Math.max(...ruleList.map(({ id }) => id.length));
      const table = ruleList.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}\n`).join('');
      write(
        options.format === 'json' ? formatJson({ schemaVersion: 1, rules: ruleList }) : table,
        options,
      );
    });
}
