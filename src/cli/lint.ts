import type { Command } from 'commander';
import { createReport } from '../data/report';
import { conclude, withOutputOptions } from './output';
import type { OutputOptions } from './output';
import { withProgress } from './progress';
import { withRuleOptions } from './rule-options';
import type { RuleOptions } from './rule-options';

interface LintOptions extends OutputOptions, RuleOptions {
  exclude?: string[];
}

export function addLint(program: Command, distFolder: string): void {
  withOutputOptions(withRuleOptions(program.command('lint')))
    .description('find lifetime bugs in C, C++ and CUDA source')
    .argument('<file|folder...>')
    .option(
      '--exclude <glob>',
      'leave out these files (repeatable)',
      (glob, earlier: string[] | undefined) => [...(earlier ?? []), glob],
    )
    .action(async (paths: string[], options: LintOptions) => {
      const { lintPaths } = await import('../engine/source/lint-paths');
      const results = await withProgress('files', (onProgress) =>
        lintPaths(distFolder, paths, { exclude: options.exclude, rules: options.rule, onProgress }),
      );
      const skipped = results.flatMap(({ path, skipped: reason }) =>
        reason ? [{ path, reason }] : [],
      );
      const sourceFiles = results.length - skipped.length;
      const findings = results.flatMap((result) => result.findings);
      await conclude(createReport({ findings, skipped, sourceFiles }), options, sourceFiles > 0);
    });
}
