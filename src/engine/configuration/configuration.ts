// The one configuration of the editor and the command line, from layers of which the last wins.
import path from 'node:path';
import { defaultTimeoutSeconds } from '../../data/settings';
import type {
  Exclusion,
  LoadFlags,
  LoadSettings,
  RootedGlob,
  RuleSettings,
} from '../../data/settings';
import { fileKind, isLink } from '../files/file-kind';

/** The function that registers the operators of some libraries. */
export interface EntryPoint {
  name: string;
  appliesTo: (library: string) => boolean;
}

/** Paths are absolute. */
export interface Configuration {
  /** The opvet.json that is one of the layers. */
  file?: string;
  /** The project's folders. The first is searched first for a host, and a child works in a mirror of it. */
  folders: string[];
  libraries: RootedGlob[];
  runtime?: string;
  torch?: string;
  /** From the editor's Python extension. It is no setting. */
  python?: string;
  node?: string;
  searchPaths: string[];
  environment: Record<string, string>;
  /** The first that applies to a library is its entry point. */
  entryPoints: EntryPoint[];
  backendConfig: Record<string, string>;
  tritonApi?: string;
  timeoutSeconds: number;
  rules: RuleSettings;
  exclude: Exclusion[];
  /** That of the source files with no byte order mark. */
  encoding?: string;
  providers: string[];
  reserveAddresses: boolean;
  flags?: LoadFlags;
}

/** What opvet.json, the editor's settings or the flags set. */
export type Layer = Partial<Configuration>;

const defaults: Configuration = {
  folders: [],
  libraries: [],
  searchPaths: [],
  environment: {},
  entryPoints: [],
  backendConfig: {},
  timeoutSeconds: defaultTimeoutSeconds,
  rules: {},
  exclude: [],
  providers: [],
  reserveAddresses: false,
};

/** A list or a value replaces the one below it. A table replaces only the names that it has. */
function overlay(below: Configuration, layer: Layer): Configuration {
  const given = Object.entries(layer).filter(([, value]: [string, unknown]) => value !== undefined);
  return {
    ...below,
    ...Object.fromEntries(given),
    environment: { ...below.environment, ...layer.environment },
    entryPoints: [...(layer.entryPoints ?? []), ...below.entryPoints],
    backendConfig: { ...below.backendConfig, ...layer.backendConfig },
    rules: { ...below.rules, ...layer.rules },
  };
}

export const resolveConfiguration = (...layers: Layer[]) => layers.reduce(overlay, defaults);

/** `spellings` are the absolute paths of one library. */
export function loadSettingsOf(
  configuration: Configuration,
  spellings: string[] = [],
): LoadSettings {
  const { runtime, searchPaths, environment, timeoutSeconds, backendConfig, folders, flags } =
    configuration;
  const entry = configuration.entryPoints.find(({ appliesTo }) => spellings.some(appliesTo))?.name;
  return {
    runtime,
    torch: configuration.torch,
    python: configuration.python,
    node: configuration.node,
    searchPaths,
    environment,
    timeoutSeconds,
    entry,
    backendConfig,
    tritonApi: configuration.tritonApi,
    folders,
    flags,
  };
}

export const projectFileName = 'opvet.json';

/** Where the project file of `folder` may be, nearest first. */
export function projectFilePlaces(folder: string): string[] {
  const above = path.dirname(folder);
  return [
    path.join(folder, projectFileName),
    ...(above === folder ? [] : projectFilePlaces(above)),
  ];
}

/** A link that leads nowhere counts, so that it is reported and not passed over. */
export function findProjectFile(folder: string): string | undefined {
  return projectFilePlaces(folder).find((file) => fileKind(file) ?? isLink(file));
}
