import type { Case } from '../data/case';
import type { CheckedLibrary, CheckResult } from '../data/check';
import { InputError } from '../data/input-error';
import type { Inspection } from '../data/library';
import type { LibraryEvidence, Listing } from '../data/library-evidence';
import type { SelfTestStep } from '../data/report';
import type { RunResult } from '../data/run';
import type { LoadSettings } from '../data/settings';
import type { CheckOptions } from './check/run-checks';
import { diagnose } from './diagnose/diagnose';
import { sanitizerObstacle } from './load/editor-obstacles';
import { notesOnNode, obstaclesIn } from './load/in-editor';
import { loadLibrary } from './load/load-library';
import { planLoad } from './load/load-plan';
import { inspectionOf, readEvidence } from './load/read-library';
import { childEnvironment } from './probe/environment';
import { newPool } from './probe/head-start';
import { chooseNode, forgetNodeTrials } from './probe/node/choice';
import type { ChosenNode } from './probe/node/choice';
import type { ListedLibrary } from './run/run-cases';
import { explainingStart, selfTest } from './self-test/steps';

/** A bad plugin is a result. A job that cannot be tried throws an InputError, and a cancelled one the signal's reason. */
export interface Inspector {
  /** Tells all that the files show, dependencies and symbols included, and runs nothing. */
  read(path: string, settings: LoadSettings): Promise<Inspection>;
  /** Loads a library afresh and lists it. If its attributes are slow to learn, `onListed` is told of the rest first. */
  inspect(
    path: string,
    settings: LoadSettings,
    signal?: AbortSignal,
    onListed?: (early: Inspection) => void,
  ): Promise<Inspection>;
  /** Lists a library, runs its operators and then its lifecycle checks, telling `onResult` of each as it ends. */
  check(
    path: string,
    settings: LoadSettings,
    signal?: AbortSignal,
    onResult?: (result: CheckResult) => void,
    options?: CheckOptions,
  ): Promise<CheckedLibrary>;
  /** Lists a library and runs cases on it. Each has a result, in order; one with a mistake is skipped. */
  run(
    path: string,
    settings: LoadSettings,
    cases: Case[],
    signal?: AbortSignal,
    onResult?: (result: RunResult) => void,
  ): Promise<RunResult[]>;
  /** For the engine's own commands, which go on from a listing. */
  list(path: string, settings: LoadSettings, signal?: AbortSignal): Promise<ListedLibrary>;
  /** Tries what loading depends on, with no plugin. */
  selfTest(settings: LoadSettings, signal?: AbortSignal): Promise<SelfTestStep[]>;
  /** Starts a child for the next load with these settings. */
  warmUp(settings: LoadSettings): void;
  /** Ends every child. */
  dispose(): void;
}

export interface InspectorOptions {
  /** Start a child for the next load after each one. */
  keepSpare?: boolean;
  /** Told once of each program that is chosen to load libraries. */
  onNode?: (node: ChosenNode) => void;
}

/** An error that the files alone show is still reported, since no other Node would mend it. */
function unloaded(read: LibraryEvidence, obstacle: string): ListedLibrary {
  if (!inspectionOf(read).findings.some(({ severity }) => severity === 'error'))
    throw new InputError(obstacle);
  const library = { ...read.library, notes: [...read.library.notes, obstacle] };
  return { evidence: { ...read, library } };
}

export function createInspector({ keepSpare, onNode }: InspectorOptions = {}): Inspector {
  const pool = newPool();
  const told = new Set<string>();

  async function nodeFor(settings: LoadSettings): Promise<ChosenNode> {
    const node = await chooseNode(settings);
    if (!told.has(node.account)) onNode?.(node);
    told.add(node.account);
    return node;
  }

  async function startSpare(settings: LoadSettings): Promise<void> {
    const { path, isEditor } = await nodeFor(settings);
    if (!isEditor || !sanitizerObstacle(settings))
      pool.warmUp(path, childEnvironment(settings, []));
  }
  // The load that would have used the spare meets the same fault, and reports it.
  const warmUp = (settings: LoadSettings) => void startSpare(settings).catch(() => undefined);

  async function diagnoseAt(path: string, settings: LoadSettings) {
    return diagnose(await readEvidence(path, { byName: true, entry: settings.entry }), settings);
  }

  async function list(
    path: string,
    settings: LoadSettings,
    signal?: AbortSignal,
    onListed?: (early: Inspection) => void,
  ): Promise<ListedLibrary> {
    const diagnosed = await diagnoseAt(path, settings);
    const { evidence: read } = diagnosed;
    const plan = planLoad(diagnosed, settings);
    if (!plan) return { evidence: read };
    const node = await nodeFor(settings);
    const { pluginObstacle, hostObstacle } = node.isEditor
      ? obstaclesIn(node.path, plan, settings)
      : {};
    if (pluginObstacle) return unloaded(read, pluginObstacle);
    const load = {
      ...plan,
      pool,
      node: node.path,
      hostObstacle,
      library: read.library,
      settings,
      signal,
    };
    const tell = onListed && ((early: Listing) => onListed(inspectionOf({ ...read, ...early })));
    try {
      const listing = await explainingStart({ pool, node, settings, signal }, () =>
        loadLibrary(load, tell),
      );
      listing.library.notes.push(...notesOnNode(node, listing.library));
      return { evidence: { ...read, ...listing }, load };
    } finally {
      // Forking takes a few milliseconds, which the caller should not wait for.
      if (keepSpare) setImmediate(warmUp, settings);
    }
  }

  return {
    async read(path, settings) {
      return inspectionOf((await diagnoseAt(path, settings)).evidence);
    },
    async inspect(path, settings, signal, onListed) {
      return inspectionOf((await list(path, settings, signal, onListed)).evidence);
    },
    async check(path, settings, signal, onResult, options) {
      const [{ evidence, load }, { runChecks }] = await Promise.all([
        list(path, settings, signal),
        import('./check/run-checks'),
      ]);
      return runChecks(evidence, load, onResult, options);
    },
    async run(path, settings, cases, signal, onResult) {
      const [listed, { runCases }] = await Promise.all([
        list(path, settings, signal),
        import('./run/run-cases'),
      ]);
      return runCases(listed, cases, onResult);
    },
    list,
    async selfTest(settings, signal) {
      forgetNodeTrials();
      return selfTest({ pool, node: await nodeFor(settings), settings, signal });
    },
    warmUp,
    dispose: () => pool.dispose(),
  };
}
