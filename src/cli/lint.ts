import type { Command } from 'commander';
import { createReport } from '../data/report';
import { sourceScan } from '../engine';
import { asConfigured, configurationOf } from './configuration';
import type { SettingFlags } from './configuration';
import { conclude, exitStatus, tellCause, withOutputOptions } from './output';
import type { OutputOptions } from './output';
import { withProgress } from './progress';
import { withRuleOptions } from './rule-options';

function whyIncomplete(hasFailed: boolean, sourceFiles: number): string | undefined {
  if (hasFailed)
    return 'The analysis failed on a file, which is a bug in Opvet. Please report it. Until it is mended, leave that file out with --exclude.';
  return sourceFiles === 0 ? 'No file could be checked.' : undefined;
}

export function addLint(program: Command): void {
  withOutputOptions(withRuleOptions(program.command('lint')))
    .description('find lifetime bugs in C, C++ and CUDA source')
    .argument('<file|folder...>')
    .option(
      '--exclude <glob>',
      'leave out these files (repeatable)',
      (glob, earlier: string[] | undefined) => [...(earlier ?? []), glob],
    )
    .action(async (paths: string[], options: SettingFlags & OutputOptions) => {
      const configuration = await configurationOf(options);
      const { lintPaths } = await sourceScan();
      const results = await withProgress('files', (onProgress) =>
        lintPaths(paths, { exclude: configuration.exclude, onProgress }),
      );
      const skipped = results.flatMap(({ path, skipped: reason }) =>
        reason ? [{ path, reason }] : [],
      );
      const sourceFiles = results.length - skipped.length;
      const findings = results.flatMap((result) => result.findings);
      const hasFailed = results.some(({ isOwnFailure }) => isOwnFailure);
      const incomplete = whyIncomplete(hasFailed, sourceFiles);
      const report = createReport({ findings, skipped, incomplete, sourceFiles });
      await conclude(asConfigured(report, configuration), options);
      if (!hasFailed) return;
      tellCause(report, options);
      process.exitCode = exitStatus.couldNot;
    });
}
