// The libraries that the editor knows of, and their state. Views and commands work through this.
import type { Finding } from '../../data/finding';
import { InputError } from '../../data/input-error';
import type { Inspection } from '../../data/library';
import { libraryPath, loadSettingsOf, stampOf } from '../../engine';
import type { Configuration, Discovered, Folder } from '../../engine';
import { withChecks } from '../checks/check-state';
import type { CheckState } from '../checks/check-state';
import type { Entry } from './entry';
import { digestOf, stampAll, watchInputs } from './load-inputs';
import type { LoadInputs } from './load-inputs';
import { createLoader, jobStamp } from './load-job';
import type { Job, LoaderParts } from './load-job';
import { watchRebuilds } from './rebuild-watch';
import type { HeldRun, Remembered } from './remembered';

export interface LibraryStoreParts extends LoaderParts {
  /** `paths` are the spellings of one library, and `folder` has the setting that named it. */
  configurationFor(paths: string[], folder?: Folder): Configuration;
  /** Gives findings as the user wants to see them. */
  applyPolicy(findings: Finding[]): Finding[];
  save(memory: Remembered): void;
  onResult(entry: Entry): void;
  pollMilliseconds?: number;
}

/** A path as it was given. Several may lead to one library, and a link may come to lead elsewhere. */
interface Request {
  path: string;
  target: string;
  byUser: boolean;
  /** Present while opvet.libraries names it. */
  bySetting?: { folder?: Folder };
  stopWatching(): void;
}

/** The latest run of a library, finished or not. */
interface Run {
  stamp: string | undefined;
  /** Counts the changes of the other files that it is made from. */
  revision: number;
  inputs?: LoadInputs;
  stopWatching?: () => void;
  controller: AbortController;
  entry: Entry;
  checks?: CheckState;
  done?: Promise<void>;
}

/** Differs whenever anything that a run is made from does. */
const versionOf = (run: Run | undefined) => run?.stamp && `${run.stamp} ${run.revision}`;

export type LibraryStore = ReturnType<typeof createLibraryStore>;

export function createLibraryStore(parts: LibraryStoreParts, memory: Remembered) {
  const runJob = createLoader(parts);
  const requests = new Map<string, Request>();
  const runs = new Map<string, Run>();
  const held = new Map<string, HeldRun>(memory.held.map((each) => [each.path, each]));
  const listeners = new Set<() => void>();
  let offered = new Map<string, Entry>();
  let foundAs = new Map<string, string>();
  let disposed = false;
  // Until every remembered path is a request again, a write would lose the rest.
  let restored = false;
  let saved: string | undefined;

  const requestsFor = (target: string) =>
    [...requests.values()].filter((request) => request.target === target);

  /** The loader takes $ORIGIN from the folder of the link that it is given. */
  const spellingOf = (target: string) =>
    requestsFor(target).find(({ path }) => path !== target)?.path ?? target;

  function changed(): void {
    if (disposed) return;
    for (const listener of listeners) listener();
    if (!restored) return;
    const loaded = [...requests.values()].filter(({ byUser }) => byUser).map(({ path }) => path);
    const latest = { loaded, held: [...held.values()] };
    const text = JSON.stringify(latest);
    if (text !== saved) parts.save(latest);
    saved = text;
  }

  async function follow(path: string, origin: Partial<Request>): Promise<Request> {
    const [target, stamp] = await Promise.all([libraryPath(path), stampOf(path)]);
    const onRebuilt = () => void refresh(request, false).catch(parts.onError);
    const request: Request = requests.get(path) ?? {
      path,
      target,
      byUser: false,
      stopWatching: watchRebuilds(path, stamp, onRebuilt, parts.pollMilliseconds),
    };
    if (disposed) request.stopWatching();
    else requests.set(path, request);
    return Object.assign(request, origin);
  }

  function drop(request: Request): void {
    request.stopWatching();
    requests.delete(request.path);
    release(request.target);
  }

  function release(target: string): void {
    if (requestsFor(target).length > 0) return;
    runs.get(target)?.controller.abort();
    runs.get(target)?.stopWatching?.();
    runs.delete(target);
    held.delete(target);
  }

  /** Brings a request up to date with the disk and the settings. Unless `asked`, no job runs twice. */
  async function refresh(request: Request, asked: boolean): Promise<void> {
    const known = runs.get(request.target)?.inputs;
    const [path, build, now] = await Promise.all([
      libraryPath(request.path),
      stampOf(request.path),
      stampAll(known?.keys() ?? []),
    ]);
    if (requests.get(request.path) !== request) return;
    const before = request.target;
    request.target = path;
    release(before);

    const { settings, rules } = setUpOf(path);
    const stamp = jobStamp(build, settings);
    const hold = held.get(path);
    if (stamp && hold && hold.stamp === jobStamp(build, settings, rules))
      held.set(path, { ...hold, stamp });
    const latest = runs.get(path);
    const inputs = latest?.inputs === known ? now : latest?.inputs;
    const isRevised = !!latest?.inputs && !!inputs && digestOf(inputs) !== digestOf(latest.inputs);
    const stale = asked || isRevised || !latest || latest.stamp !== stamp;
    if (stale || (latest.entry.paused === 'untrusted' && parts.isTrusted()))
      start(
        { path, spelling: spellingOf(path), stamp, settings, inputs, asked: asked || isRevised },
        isRevised,
      );
    else changed();
    await runs.get(path)?.done;
  }

  function setUpOf(path: string) {
    const askers = requestsFor(path);
    const folder = askers.find(({ bySetting }) => bySetting)?.bySetting?.folder;
    const spellings = [...askers.map((each) => each.path), path];
    const configuration = parts.configurationFor(spellings, folder);
    return { settings: loadSettingsOf(configuration, spellings), rules: configuration.rules };
  }

  function start(job: Omit<Job, 'signal'>, isRevised: boolean): void {
    const { path, stamp } = job;
    const previous = runs.get(path);
    previous?.controller.abort();
    previous?.stopWatching?.();
    // The old rows stay until the new ones are known, so that a reload does not flicker.
    const { inspection } = previous?.entry ?? offered.get(path) ?? {};
    const lastUnload = inspection?.library.unload ?? previous?.entry.lastUnload;
    const entry = { path, followed: true, loading: true, inspection, lastUnload };
    const revision = (previous?.revision ?? 0) + Number(isRevised);
    const run: Run = { stamp, revision, entry, controller: new AbortController() };
    if (versionOf(previous) === versionOf(run)) run.checks = previous?.checks;
    runs.set(path, run);

    function dependOn(inputs: LoadInputs | undefined): void {
      const onChanged = () => void refreshAll(requestsFor(path), false).catch(parts.onError);
      run.stopWatching?.();
      run.inputs = inputs;
      run.stopWatching = inputs && watchInputs(inputs, onChanged, parts.pollMilliseconds);
    }
    dependOn(job.inputs);

    function onListed(early: Inspection): void {
      run.entry = { ...entry, inspection: early };
      changed();
    }
    const running = runJob({ ...job, signal: run.controller.signal, onListed }, held.get(path));
    run.done = running.then(({ held: hold, inputs, ...outcome }) => {
      if (runs.get(path) !== run) return runs.get(path)?.done;
      if (hold) held.set(path, hold);
      else held.delete(path);
      dependOn(inputs);
      run.entry = { path, followed: true, lastUnload, ...outcome };
      parts.onResult(shown(run.entry));
      changed();
      return undefined;
    });
    changed();
  }

  async function refreshAll(chosen: Iterable<Request>, asked: boolean): Promise<void> {
    await Promise.all([...chosen].map((request) => refresh(request, asked)));
  }

  function shown(entry: Entry): Entry {
    const { inspection } = entry;
    if (!inspection) return entry;
    return {
      ...entry,
      inspection: { ...inspection, findings: parts.applyPolicy(inspection.findings) },
    };
  }

  const entryOf = ({ entry, checks }: Run) => withChecks(entry, checks);

  function find(path: string): Entry | undefined {
    const run = runs.get(path);
    const entry = run ? entryOf(run) : offered.get(path);
    return entry && shown(entry);
  }

  function entries(): Entry[] {
    const followed = [...runs.values()].map(entryOf);
    return [...followed, ...[...offered.values()].filter(({ path }) => !runs.has(path))].map(shown);
  }

  return {
    entries,
    find,
    /** Tells the listeners that the same results now look different. */
    redraw: changed,
    /** Every spelling of every followed library. */
    followedPaths: () => [...requests.keys(), ...runs.keys()],

    onDidChange(listener: () => void) {
      listeners.add(listener);
      return { dispose: () => void listeners.delete(listener) };
    },

    /** Follows the remembered libraries again. */
    async restore(): Promise<void> {
      const followed = await Promise.all(
        memory.loaded.map((each) => follow(each, { byUser: true })),
      );
      restored = true;
      await refreshAll(followed, false);
    },

    /** Replaces the libraries that discovery found. */
    offer(found: Discovered[]): void {
      offered = new Map(
        found.map(({ library, findings }) => {
          const { path } = library;
          return [path, { path, followed: false, inspection: { library, findings } }];
        }),
      );
      foundAs = new Map(found.map(({ library, spelling }) => [library.path, spelling]));
      changed();
    },

    /** Registers afresh, and follows the path from now on. Gives nothing if unloaded meanwhile. */
    async load(path: string): Promise<Entry | undefined> {
      if (!(await stampOf(path))) throw new InputError(`There is no file at ${path}.`);
      const link = foundAs.get(path);
      const spelling = link && (await libraryPath(link)) === path ? link : path;
      const request = await follow(spelling, { byUser: true });
      await refresh(request, true);
      return runs.get(request.target)?.entry;
    },

    /** Follows paths that opvet.libraries names. With `only`, lets go of those it named before. */
    async configure(named: Map<string, Folder | undefined>, only: boolean): Promise<void> {
      const followed = await Promise.all(
        [...named].map(([path, folder]) => follow(path, { bySetting: { folder } })),
      );
      for (const request of requests.values()) {
        if (!only || named.has(request.path)) continue;
        request.bySetting = undefined;
        if (!request.byUser) drop(request);
      }
      changed();
      // A library that hangs must not hold up the next change of the setting.
      refreshAll(followed, false).catch(parts.onError);
    },

    /** Runs a followed library again, or all of them, even where the last run went wrong. */
    reload: (path?: string) => refreshAll(path ? requestsFor(path) : requests.values(), true),

    /** Runs a followed library, or each, if its files, its settings or the trust have changed. */
    reconsider: (path?: string) => refreshAll(path ? requestsFor(path) : requests.values(), false),

    /** A followed library as it is now built and set up. What is recorded goes with that build. */
    buildOf(path: string) {
      const stamp = versionOf(runs.get(path));
      if (stamp === undefined) return undefined;
      function record(news: CheckState): void {
        const run = runs.get(path);
        if (!run || versionOf(run) !== stamp) return;
        run.checks = { ...run.checks, ...news };
        changed();
      }
      return { stamp, spelling: spellingOf(path), settings: () => setUpOf(path).settings, record };
    },

    /** Stops following a library, by whichever paths it was asked for. */
    unload(path: string): void {
      requestsFor(path).forEach(drop);
      changed();
    },

    /** Ends the run of one library, or of all. */
    cancel(path?: string): void {
      for (const [each, run] of runs) if (!path || each === path) run.controller.abort();
    },

    dispose(): void {
      disposed = true;
      [...requests.values()].forEach(drop);
    },
  };
}
