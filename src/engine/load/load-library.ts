// Runs the children that one library's listing takes: usually one.
import { devNull } from 'node:os';
import path from 'node:path';
import { searchPathOf } from '../../binary/search-path';
import { InputError } from '../../data/input-error';
import type { Library } from '../../data/library';
import type { Listing } from '../../data/library-evidence';
import type { ProbeRecord, Task } from '../../data/probe';
import type { LoadSettings } from '../../data/settings';
import type { HostLibrary, PluginLoader } from '../../runtimes/host';
import type { Observation } from '../observe/observer';
import { sanitizerNotes, sanitizerVariables } from '../observe/sanitized-probe';
import type { Outcome } from '../probe/child';
import { childEnvironment } from '../probe/environment';
import type { ProbePool } from '../probe/pool';
import { firstOrder, learnAttributes } from './attributes';
import { placeCrash } from './crash';
import { EarlyListing } from './early-listing';
import { applyCounts, lastStep, listingOf, splitAtListed } from './listing';
import type { LoadPlan } from './load-plan';
import { broughtBy, preloadsFor } from './preloads';

export interface Load extends LoadPlan {
  pool: ProbePool;
  library: Library;
  settings: LoadSettings;
  signal?: AbortSignal;
  /** The program that runs the probe. */
  node: string;
  /** Why the real host cannot be loaded in that program. */
  hostObstacle?: string;
}

/** Each optional step that ends its child costs a new one. */
const mostRestarts = 32;

/** What sets one child apart from the others that load a library. */
export interface ChildJob {
  task: Task;
  host?: HostLibrary;
  /** In place of the usual one. */
  setup?: unknown;
  onRecord?: (record: ProbeRecord) => void;
}

export async function runChild(
  { pool, files, sanitizers, job, settings, signal, node, hostObstacle }: Load,
  { task, host, setup = job.setup, onRecord }: ChildJob,
  observation?: Observation,
): Promise<Outcome> {
  if (host && hostObstacle) throw new InputError(hostObstacle);
  const searchPath = searchPathOf(settings);
  const preloads = preloadsFor(
    node,
    [...files, ...(host ? broughtBy(host, searchPath) : [])],
    searchPath,
  );
  preloads.unshift(...sanitizers);
  if (observation) preloads.push(observation.preload);
  const environment: NodeJS.ProcessEnv = {
    ...childEnvironment(settings, preloads),
    ...observation?.variables,
  };
  if (sanitizers.length > 0) Object.assign(environment, sanitizerVariables(environment));
  const surroundings = [...(settings.folders?.slice(0, 1) ?? []), path.dirname(job.path)];
  const isObserved = observation !== undefined && observation.journal !== devNull;
  const outcome = await pool.run(
    { ...job, ...task, setup, host: host?.path, isObserved },
    { node, environment, surroundings, signal, onRecord },
  );
  return { ...outcome, crash: await placeCrash(outcome) };
}

/** When an optional step ends a child, another one goes on from the next operator. */
async function takeRemainingSteps(load: Load, child: ChildJob, first: Outcome, listing: Listing) {
  const { library } = listing;
  let outcome = first;
  for (let restarts = 0; outcome.ending.by !== 'finishing'; restarts++) {
    const { optionalFor, doing } = lastStep(outcome);
    if (optionalFor === undefined) return;
    if (outcome.ending.by === 'deadline' || restarts === mostRestarts) {
      library.notes.push(`Opvet stopped while ${doing}, and did not ask the operators after it.`);
      return;
    }
    if (optionalFor === library.operators.length - 1) return;
    const task = { task: 'list', firstOptional: optionalFor + 1 } as const;
    outcome = await runChild(load, { ...child, task });
    applyCounts(library, outcome.records);
    listing.load.sanitized?.push(...outcome.sanitized);
  }
}

/** The child that each listing came from, and what it went on to journal. */
const origins = new WeakMap<Listing, { child: ChildJob; learning?: Outcome }>();

async function listIn(load: Load, child: ChildJob): Promise<Listing> {
  const [outcome, learning] = splitAtListed(await runChild(load, child));
  const listing = listingOf(load.library, outcome);
  await takeRemainingSteps(load, child, outcome, listing);
  listing.library.notes.push(...sanitizerNotes(load.sanitizers));
  listing.load.usedHost = child.host !== undefined;
  origins.set(listing, { child, learning });
  return listing;
}

/** What the plugin's runtime is lent. */
export function loaderOf(load: Load, early?: EarlyListing): PluginLoader {
  const { binary, files, settings, job, found } = load;
  return {
    binary,
    files,
    settings,
    standIns: job.standIns,
    found,
    list({ task, host, setup } = {}) {
      // Learning in the child that lists saves starting another.
      const attributes = load.host.attributes && !host ? firstOrder(job.seconds) : undefined;
      const onRecord = task ? undefined : early?.follower(load.library);
      return listIn(load, {
        task: task ? { task } : { task: 'list', attributes },
        host,
        setup,
        onRecord,
      });
    },
  };
}

async function listAndLearn(load: Load, early?: EarlyListing): Promise<Listing> {
  const loader = loaderOf(load, early);
  const started = performance.now();
  const listing = await (load.host.list?.(loader) ?? loader.list());
  const { attributes } = load.host;
  const origin = origins.get(listing);
  if (!attributes || !origin || listing.library.status !== 'loaded') return listing;

  early?.offer(() => structuredClone(listing));
  await learnAttributes(listing.library.operators, {
    ...attributes,
    begun: origin.learning,
    seconds: load.job.seconds,
    started,
    listedWith: origin.child.host,
    found: load.hostObstacle ? undefined : load.found,
    async run(order, host, seconds) {
      const outcome = await runChild(
        { ...load, job: { ...load.job, seconds } },
        { task: { task: 'list', attributes: order }, host, setup: origin.child.setup },
      );
      listing.load.sanitized?.push(...outcome.sanitized);
      return outcome;
    },
  });
  return listing;
}

/** If the operators' attributes are slow to learn, `onListed` is told of the rest first. */
export async function loadLibrary(
  load: Load,
  onListed?: (listing: Listing) => void,
): Promise<Listing> {
  const early = onListed && new EarlyListing(onListed);
  try {
    return await listAndLearn(load, early);
  } finally {
    early?.withdraw();
  }
}
