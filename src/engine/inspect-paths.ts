// `opvet inspect`, and what `opvet check` shares with it: libraries and folders in, a report out.
import { resolve } from 'node:path';
import { libraryPath } from '../binary/library-path';
import type { CheckedLibrary } from '../data/check';
import { InputError } from '../data/input-error';
import type { Inspection } from '../data/library';
import { createReport } from '../data/report';
import type { Report, SkippedFile } from '../data/report';
import type { LoadSettings } from '../data/settings';
import { explainProblem } from '../rules/bad-file';
import { judgeTogether } from '../rules/judge';
import { loadSettingsOf } from './configuration/configuration';
import type { Configuration } from './configuration/configuration';
import { expandLibraryPatterns, isPlugin, libraryFiles, readIfPresent } from './files/discovery';
import { fileKind } from './files/file-kind';
import { ifUnchanged } from './files/file-stamp';
import { inOrder, nothingToCheck } from './files/skips';
import { checkHostSettings } from './host-settings';
import { createInspector } from './inspector';
import type { Inspector } from './inspector';
import { createQueue } from './queue';

const mostBuilds = 3;

export interface Target {
  path: string;
  /** An entry point applies to a library that was found in a folder only if it has it, or may hide it. */
  settings: LoadSettings;
}

type OnSkip = (skipped: SkippedFile) => void;

async function pluginsIn(
  folder: string,
  configuration: Configuration,
  onSkip: OnSkip,
): Promise<Target[]> {
  const targets = [];
  for (const path of await libraryFiles(folder, { exclude: configuration.exclude, onSkip })) {
    const { settings } = await targetAt(path, configuration);
    const evidence = await readIfPresent(path, settings.entry);
    if (!evidence) continue;
    const { binary, problem } = evidence.file;
    // A half-written library may well be a plugin, and passing over it would hide a broken build.
    const isBroken =
      problem !== undefined && ['truncated', 'empty', 'unreadable'].includes(problem.cause);
    const entry = evidence.exportsNothing
      ? settings.entry
      : binary?.exports.find((name) => name === settings.entry);
    if (isPlugin(evidence) || isBroken) targets.push({ path, settings: { ...settings, entry } });
    // A linker script only points to a library.
    else if (problem && !(problem.cause === 'other-format' && problem.format === 'linker-script'))
      onSkip({ path, reason: `It ${explainProblem(problem)}` });
  }
  return targets;
}

async function targetAt(path: string, configuration: Configuration): Promise<Target> {
  const spellings = [resolve(path), await libraryPath(path)];
  return { path, settings: loadSettingsOf(configuration, spellings) };
}

/** `--entry` picks libraries from a folder, so a misspelt name would pick none in silence. */
function lacksEntry(folder: string, found: Target[], { flags }: Configuration): SkippedFile[] {
  if (flags?.entry === undefined || found.some(({ settings }) => settings.entry)) return [];
  return [
    {
      path: resolve(folder),
      reason: `No library in it exports ${flags.entry}, which --entry names.`,
    },
  ];
}

/** The libraries that the project names. A glob that matches nothing is a build that was not made. */
export async function configuredLibraries({ libraries }: Configuration): Promise<string[]> {
  const named = [];
  for (const { base, pattern } of libraries) {
    const files = await expandLibraryPatterns([pattern], base);
    if (!files.some(fileKind))
      throw new InputError(
        `No file matches ${pattern}, which "libraries" in opvet.json names. Is it built?`,
      );
    named.push(...files);
  }
  return named;
}

/** The libraries that paths name, once each however they are spelled. With no paths, the project's. */
export async function findTargets(given: string[], configuration: Configuration) {
  const paths = given.length > 0 ? given : await configuredLibraries(configuration);
  if (paths.length === 0)
    throw new InputError('Name a library or a folder, or list them as "libraries" in opvet.json.');
  const targets = new Map<string, Target>();
  const skipped: SkippedFile[] = [];
  const bare: SkippedFile[] = [];
  for (const spelling of paths) {
    const kind = fileKind(spelling);
    if (!kind) throw new InputError(`There is no file or folder ${spelling}.`);
    const found =
      kind === 'folder'
        ? await pluginsIn(spelling, configuration, (each) => skipped.push(each))
        : [await targetAt(spelling, configuration)];
    if (found.length === 0)
      bare.push({ path: resolve(spelling), reason: 'There is no plugin in it. Is it built?' });
    else if (kind === 'folder') skipped.push(...lacksEntry(spelling, found, configuration));
    for (const target of found) {
      const identity = await libraryPath(target.path);
      if (!targets.has(identity)) targets.set(identity, target);
    }
  }
  if (targets.size === 0)
    throw nothingToCheck(`There is no plugin in ${paths.join(', ')}. Is it built?`, skipped);
  return { targets: [...targets.values()], skipped: inOrder([...bare, ...skipped]) };
}

type Outcome = Inspection & Partial<CheckedLibrary>;

/** A build that changes during its job is given up for the next one. */
async function onSettledBuild<T>(path: string, job: () => Promise<T>): Promise<T> {
  for (let builds = 0; builds < mostBuilds; builds++) {
    const outcome = await ifUnchanged(path, job);
    if (outcome) return outcome;
    if (!fileKind(path)) throw new InputError(`${path} was deleted while it was being loaded.`);
  }
  throw new InputError(`${path} keeps changing. Run Opvet once it is built.`);
}

/** A library that was not loaded through no fault of its own. */
function unlisted({ library, findings }: Inspection): SkippedFile[] {
  if (library.status === 'loaded' || findings.some(({ severity }) => severity !== 'info'))
    return [];
  const reason = 'It was not loaded, so what it registers was not checked.';
  return [{ path: library.path, reason }];
}

function reportOf(outcomes: Outcome[], skipped: SkippedFile[]): Report {
  return createReport({
    libraries: outcomes.map(({ library }) => library),
    checks: outcomes.flatMap(({ results = [] }) => results.map(({ check }) => check)),
    ...(outcomes.some(({ runs }) => runs) && { runs: outcomes.flatMap(({ runs = [] }) => runs) }),
    findings: [
      ...outcomes.flatMap(({ findings }) => findings),
      ...judgeTogether(outcomes.map(({ library }) => library)),
    ],
    skipped: [...skipped, ...outcomes.flatMap(unlisted)],
  });
}

/** What a command's jobs share. */
export interface JobTools {
  inspector: Inspector;
  /** Fires when the command is interrupted, or has failed. */
  stop: AbortSignal;
  /** Does a job on a library when it is its turn. */
  inTurn: <T>(target: Target, job: () => Promise<T>) => Promise<T>;
}

/** No child outlives `work`. */
export async function withInspector<T>(
  configuration: Configuration,
  signal: AbortSignal | undefined,
  work: (tools: JobTools) => Promise<T>,
): Promise<T> {
  const settings = loadSettingsOf(configuration);
  const inspector = createInspector();
  const enqueue = createQueue();
  const failure = new AbortController();
  const stop = AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]);
  try {
    // The child starts up while the files are read.
    inspector.warmUp(settings);
    checkHostSettings(settings);
    return await work({
      inspector,
      stop,
      inTurn: ({ path }, job) => enqueue(() => onSettledBuild(path, job), stop),
    });
  } finally {
    failure.abort();
    inspector.dispose();
  }
}

/** Does a job on each library that the paths name. */
export function reportOn(
  paths: string[],
  configuration: Configuration,
  signal: AbortSignal | undefined,
  job: (inspector: Inspector, target: Target, stop: AbortSignal) => Promise<Outcome>,
): Promise<Report> {
  return withInspector(configuration, signal, async ({ inspector, stop, inTurn }) => {
    const { targets, skipped } = await findTargets(paths, configuration);
    const outcomes = targets.map((target) => inTurn(target, () => job(inspector, target, stop)));
    return reportOf(await Promise.all(outcomes), skipped);
  });
}

export function inspectPaths(paths: string[], configuration: Configuration, signal?: AbortSignal) {
  return reportOn(paths, configuration, signal, (inspector, { path, settings }, stop) =>
    inspector.inspect(path, settings, stop),
  );
}
