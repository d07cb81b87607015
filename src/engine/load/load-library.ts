// Runs the children that one library's listing takes: usually one.
import path from 'node:path';
import type { LinkedFile } from '../../binary/library-search';
import type { LoadSettings } from '../../data/settings';
import type { Library } from '../../data/library';
import { isRuntimeName } from '../../runtimes/onnxruntime/profile';
import { applyCounts, lastStep, listingOf } from './listing';
import type { Listing } from './listing';
import type { LoadPlan } from './load-plan';
import type { Observation } from '../observe/observer';
import { broughtBy, preloadsFor } from './preloads';
import type { Outcome } from '../probe/child';
import { childEnvironment, searchPathOf } from '../probe/environment';
import type { ProbePool } from '../probe/pool';
import { findRuntime } from './runtime-search';

export interface Load extends LoadPlan {
  pool: ProbePool;
  library: Library;
  settings: LoadSettings;
  signal?: AbortSignal;
  /** The program that runs the probe, if it is not this one. */
  node?: string;
}

/** Each parser that ends its child costs a new one. */
const mostRestarts = 32;

export function runChild(
  { pool, files, sanitizer, job, settings, signal, node = process.execPath }: Load,
  runtime?: LinkedFile,
  observation?: Observation,
): Promise<Outcome> {
  const searchPath = searchPathOf(settings);
  const preloads = preloadsFor(
    node,
    [...files, ...(runtime ? broughtBy(runtime, searchPath) : [])],
    searchPath,
  );
  if (sanitizer) preloads.unshift(sanitizer);
  if (observation) preloads.push(observation.preload);
  const environment: NodeJS.ProcessEnv = {
    ...childEnvironment(settings, preloads),
    ...observation?.variables,
  };
  // Node's own allocations would be reported as leaks, and its malloc is not the sanitizer's to judge.
  if (sanitizer)
    environment.ASAN_OPTIONS = [
      'detect_leaks=0:alloc_dealloc_mismatch=0:print_legend=0',
      environment.ASAN_OPTIONS,
    ]
      .filter(Boolean)
      .join(':');
  const surroundings = [...(settings.folders?.slice(0, 1) ?? []), path.dirname(job.path)];
  return pool.run({ ...job, runtime: runtime?.path }, { node, environment, surroundings, signal });
}

/** `hostApi` is the highest API version of the runtime that the library is meant for, if there is one. */
export async function loadLibrary(load: Load, hostApi?: number): Promise<Listing> {
  const { runtime, hasDetails, oldestApi = 0 } = load.loading;
  if (runtime === 'linked') return listWithLinkedRuntime(load);
  const listing = await listForApi(load, hostApi);
  const isReady = listing.library.status === 'loaded' && !listing.load.insistsOnApi;
  if (hasDetails && isReady && hostApi !== undefined && hostApi >= oldestApi)
    await addDetails(load, listing.library);
  return listing;
}

/** The runtime is loaded first only if it is the user's choice, or if the plugin could not find it. */
async function listWithLinkedRuntime(load: Load): Promise<Listing> {
  const { files, settings } = load;
  const linked = files.flatMap(({ linkage }) => linkage.needed.filter(isRuntimeName));
  const isFound = files.some(({ linkage }) => isRuntimeName(linkage.soname ?? ''));
  const found =
    linked.length > 0 && (settings.runtime !== undefined || !isFound)
      ? await findRuntime(files, settings)
      : undefined;
  const runtime = linked.includes(found?.linkage.soname ?? '') ? found : undefined;
  const listing = listingOf(load.library, await runChild(load, runtime));
  listing.load.runtime = runtime?.path;
  return listing;
}

/** A fault that only this meets is for the lifecycle checks to judge. */
async function addDetails(load: Load, library: Library): Promise<void> {
  const runtime = await findRuntime(load.files, load.settings);
  if (!runtime) return;
  const details = listingOf(
    { ...library, sections: [] },
    await runChild({ ...load, job: { ...load.job, task: 'details' } }, runtime),
  );
  library.sections.push(...details.library.sections);
  const source = `${runtime.path}, ${runtime.origin}`;
  library.notes.push(
    details.library.status === 'loaded'
      ? `Devices were listed with ${source}.`
      : `It could not be registered with ${source}. Check its lifecycle to see why.`,
  );
}

async function listForApi(load: Load, hostApi = Infinity): Promise<Listing> {
  const listing = await listWithAnyRuntime(load);
  const { apiVersion = 0 } = listing.load;
  if (apiVersion <= hostApi || listing.library.status !== 'loaded') return listing;

  // A plugin may ask for the newest API first, and make do with an older one.
  const limited = await listWithAnyRuntime({ ...load, job: { ...load.job, highestApi: hostApi } });
  if (limited.library.status === 'loaded' && limited.library.operators.length > 0) return limited;
  listing.load.insistsOnApi = apiVersion;
  return listing;
}

async function listWithAnyRuntime(load: Load): Promise<Listing> {
  const outcome = await runChild(load);
  const listing = listingOf(load.library, outcome);
  await askRemainingQuestions(load, outcome, listing.library);

  const [wanted] = listing.load.unsupported;
  const runtime = wanted && (await findRuntime(load.files, load.settings));
  if (!runtime) return listing;
  const retried = listingOf(load.library, await runChild(load, runtime));
  if (retried.load.step.inRuntime) {
    const { failure } = retried.load;
    const why = failure?.cause === 'loader' ? `: ${failure.text}` : '';
    listing.library.notes.push(
      `The runtime ${runtime.path}, ${runtime.origin}, does not load${why}.`,
    );
    return listing;
  }
  retried.load.runtime = runtime.path;
  retried.library.notes.push(
    `Registration calls ${wanted}, so it ran against ${runtime.path}, ${runtime.origin}.`,
  );
  return retried;
}

/** When an optional question ends a child, another one goes on from the next. */
async function askRemainingQuestions(load: Load, first: Outcome, library: Library): Promise<void> {
  let outcome = first;
  for (let restarts = 0; outcome.ending.by !== 'finishing'; restarts++) {
    const { question, doing } = lastStep(outcome);
    if (question === undefined) return;
    if (outcome.ending.by === 'deadline' || restarts === mostRestarts) {
      library.notes.push(`Opvet gave up while ${doing}, and did not ask the operators after it.`);
      return;
    }
    if (question === library.operators.length - 1) return;
    outcome = await runChild({ ...load, job: { ...load.job, firstQuestion: question + 1 } });
    applyCounts(library, outcome.records);
  }
}
