import { setFlagsFromString } from 'node:v8';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { createReport } from '../data/report';
import { encodingNamed, skipsOf, sourceScan, unknownEncoding, userCacheFolder } from '../engine';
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

function parseEncoding(written: string): string {
  const name = encodingNamed(written);
  if (!name) throw new InvalidArgumentError(`${unknownEncoding(written)}.`);
  return name;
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
    .option(
      '--encoding <name>',
      'that of files with no byte order mark, if not UTF-8',
      parseEncoding,
    )
    .option('--no-cache', 'do not reuse or keep the work of a scan')
    .action(async (paths: string[], options: SettingFlags & OutputOptions & { cache: boolean }) => {
      const configuration = await configurationOf(options);
      const { exclude, encoding } = configuration;
      const cacheFolder = options.cache ? userCacheFolder() : undefined;
      // The analysis is many small functions that call each other. In a run of seconds, inlining them costs more than it saves.
      setFlagsFromString('--no-turbo-inlining');
      const { lintPaths } = await sourceScan();
      const results = await withProgress('files', (onProgress) =>
        lintPaths(paths, { exclude, encoding, cacheFolder, onProgress }),
      );
      const skipped = results.flatMap(skipsOf);
      const sourceFiles = results.filter((result) => !result.skipped).length;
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
