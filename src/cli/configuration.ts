// The configuration of a command: opvet.json, and the flags over it.
import path from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import { InputError } from '../data/input-error';
import { isWithin } from '../data/paths';
import type { Report } from '../data/report';
import type { RuleSettings } from '../data/settings';
import {
  applyPolicy,
  isOffered,
  configurationReaders,
  fileKind,
  findProjectFile,
  policyOnDisk,
  resolveConfiguration,
} from '../engine';
import type { Configuration, Layer } from '../engine';
import { mistakesText } from '../report/text';

/** Every flag that sets something. Each command has some of them. */
export interface SettingFlags {
  /** A file, or false for --no-config. */
  config?: string | false;
  runtime?: string;
  torch?: string;
  searchPath?: string[];
  timeout?: number;
  entry?: string;
  backendConfig?: Record<string, string>;
  tritonApi?: string;
  rule?: RuleSettings;
  exclude?: string[];
  encoding?: string;
  provider?: string[];
  reserveAddresses?: boolean;
}

export function withConfigOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--config <file>', 'read settings from this file, not the nearest opvet.json'),
    )
    .option('--no-config', 'read no opvet.json');
}

/** Throws an InputError with the line of each mistake. */
async function readProjectLayer({ config }: SettingFlags): Promise<Layer> {
  if (config === false) return {};
  if (config !== undefined && !fileKind(config))
    throw new InputError(`There is no file ${config}.`);
  const file = config === undefined ? findProjectFile(process.cwd()) : path.resolve(config);
  if (file === undefined) return {};
  const { layer, mistakes } = (await configurationReaders()).readProjectFile(file);
  if (mistakes.length > 0) throw new InputError(mistakesText(mistakes, process.cwd()));
  return layer;
}

export async function configurationOf(flags: SettingFlags): Promise<Configuration> {
  const project = await readProjectLayer(flags);
  const { runtime, searchPath = [], timeout, entry, backendConfig, rule, exclude = [] } = flags;
  const home = project.file && path.dirname(project.file);
  return resolveConfiguration(project, {
    folders: [
      ...new Set([process.cwd(), ...(home && isWithin(home, process.cwd()) ? [home] : [])]),
    ],
    runtime,
    torch: flags.torch,
    // These two flags say "also".
    searchPaths: [...searchPath, ...(project.searchPaths ?? [])],
    exclude: [...exclude, ...(project.exclude ?? [])],
    encoding: flags.encoding,
    timeoutSeconds: timeout,
    entryPoints: entry === undefined ? [] : [{ name: entry, appliesTo: () => true }],
    backendConfig,
    tritonApi: flags.tritonApi,
    rules: rule,
    providers: flags.provider,
    reserveAddresses: flags.reserveAddresses,
    flags: {
      config: flags.config && project.file,
      runtime,
      searchPaths: searchPath,
      entry,
      timeoutSeconds: timeout,
    },
  });
}

export const policyOf = ({ rules, encoding }: Configuration) => policyOnDisk(() => rules, encoding);

/** The report as the user has asked to see it. */
export function asConfigured(report: Report, configuration: Configuration): Report {
  const policy = policyOf(configuration);
  const offered = report.findings.filter((finding) => isOffered(finding, policy));
  const findings = applyPolicy(offered, policy);
  const hidden = offered.length - findings.length || undefined;
  return { ...report, findings, hidden, configuration: configuration.file };
}
