// The models that the user checked, each kept up to date with its file and the loaded libraries.
import type { Finding } from '../../data/finding';
import { InputError, messageOf } from '../../data/input-error';
import type { Library } from '../../data/library';
import type { ModelCheck } from '../../data/model-check';
import { modelChecks, stampOf } from '../../engine';
import type { ModelOptions } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';
import { watchRebuilds } from '../libraries/rebuild-watch';
import { findSuppliers, offeredAmong } from './suppliers';
import type { Supplier } from './suppliers';

/** An entry is replaced, never changed. */
export interface ModelEntry {
  path: string;
  checking?: boolean;
  result?: ModelCheck;
  error?: string;
  /** Why no library could be asked. */
  withheld?: string;
  suppliers?: Supplier[];
  /** The libraries that are being loaded, and so may change the result. */
  waitsFor?: string[];
}

export interface ModelParts {
  store: LibraryStore;
  optionsFor(path: string): ModelOptions;
  /** Gives findings as the user wants to see them. */
  applyPolicy(findings: Finding[]): Finding[];
  onResult(entry: ModelEntry): void;
  /** Keeps the models' paths for the next window. */
  save(paths: string[]): void;
  onError: (error: unknown) => void;
}

interface Watch {
  entry: ModelEntry;
  /** What the latest check was given, to be compared item by item. */
  inputs: unknown[];
  /** The libraries among which suppliers were looked for. Each search of the workspace reads them anew. */
  offer: Library[];
  controller?: AbortController;
  stop(): void;
}

/** Most loads end sooner, and their operators should not flash as missing. */
const patienceMilliseconds = 700;

const areSame = (these: unknown[], those: unknown[]) =>
  these.length === those.length && these.every((each, index) => each === those[index]);

export type WatchedModels = ReturnType<typeof watchModels>;

export function watchModels(parts: ModelParts, memory: string[] = []) {
  const remembered = new Set(memory);
  const watches = new Map<string, Watch>();
  const listeners = new Set<() => void>();
  const changed = () => listeners.forEach((listener) => listener());

  const followed = () => parts.store.entries().filter((entry) => entry.followed);
  const libraries = () => followed().flatMap(({ inspection }) => inspection?.library ?? []);
  const loading = () => followed().flatMap((entry) => (entry.loading ? entry.path : []));
  const offered = () => offeredAmong(parts.store.entries());
  let patience: NodeJS.Timeout | undefined;
  let hasWaited = false;

  const inputsOf = (path: string) => [
    JSON.stringify([parts.optionsFor(path), offered().map((each) => each.path)]),
    ...libraries().map(({ operators }) => operators),
  ];

  async function run(watch: Watch): Promise<void> {
    const { path } = watch.entry;
    watch.controller?.abort();
    const { signal } = (watch.controller = new AbortController());
    watch.inputs = inputsOf(path);
    // The old rows stay until the new ones are known.
    watch.entry = { ...watch.entry, checking: true };
    changed();

    const options = parts.optionsFor(path);
    const given = libraries();
    const { checkModel } = await modelChecks();
    const outcome = await checkModel(path, given, { ...options, signal }).then(
      async (result) => ({
        result,
        withheld: options.withheld,
        suppliers: await findSuppliers(result.model.operators, (watch.offer = offered())),
      }),
      (error: unknown) => {
        if (!signal.aborted && !(error instanceof InputError)) parts.onError(error);
        return { error: messageOf(error) };
      },
    );
    if (signal.aborted) return;
    watch.entry = { path, ...outcome };
    parts.onResult(watch.entry);
    changed();
  }

  /** An offered library may have been rebuilt with the operator that is missing. */
  async function renewSuppliers(watch: Watch): Promise<void> {
    const { entry } = watch;
    if (!entry.result || entry.checking || areSame(watch.offer, offered())) return;
    const offer = (watch.offer = offered());
    const suppliers = await findSuppliers(entry.result.model.operators, offer);
    if (watch.entry.result !== entry.result || watch.offer !== offer) return;
    watch.entry = { ...watch.entry, suppliers };
    changed();
  }

  function shown({ result, ...entry }: ModelEntry): ModelEntry {
    return {
      ...entry,
      waitsFor: hasWaited ? loading() : [],
      result: result && { ...result, findings: parts.applyPolicy(result.findings) },
    };
  }

  /** Checks again where the libraries, the settings or the trust have changed. */
  function reconsider(): void {
    if (loading().length === 0) {
      clearTimeout(patience);
      [patience, hasWaited] = [undefined, false];
    } else if (!hasWaited) {
      patience ??= setTimeout(() => {
        hasWaited = true;
        reconsider();
        changed();
      }, patienceMilliseconds);
      return;
    }
    for (const [path, watch] of watches) {
      const renew = areSame(inputsOf(path), watch.inputs) ? renewSuppliers : run;
      renew(watch).catch(parts.onError);
    }
  }

  async function watchOf(path: string): Promise<Watch> {
    const [stamp, { isWholeModel }] = await Promise.all([stampOf(path), modelChecks()]);
    const onRewritten = () => void run(watch).catch(parts.onError);
    const watch: Watch = watches.get(path) ?? {
      entry: { path, checking: true },
      inputs: [],
      offer: [],
      stop: watchRebuilds(path, stamp, onRewritten, undefined, isWholeModel),
    };
    watches.set(path, watch);
    return watch;
  }

  function release(path: string): void {
    watches.get(path)?.stop();
    watches.get(path)?.controller?.abort();
    watches.delete(path);
  }

  function close(path: string): void {
    release(path);
    remembered.delete(path);
    parts.save([...remembered]);
    changed();
  }

  /** One whose file is gone stays, as it may be exported anew. */
  async function restore(): Promise<void> {
    const unwatched = [...remembered].filter((path) => !watches.has(path));
    await Promise.all(unwatched.map(watchOf));
    changed();
    reconsider();
  }
  // By then the libraries are being loaded, so that no operator flashes as missing.
  const restoring = setTimeout(() => void restore().catch(parts.onError), patienceMilliseconds);

  return {
    entries: () => [...watches.values()].map(({ entry }) => shown(entry)),
    /** Tells the listeners that the same results now look different. */
    redraw: changed,
    close,

    onDidChange(listener: () => void) {
      listeners.add(listener);
      return { dispose: () => void listeners.delete(listener) };
    },

    /** Checks a model now, and again whenever its file changes. */
    async check(path: string): Promise<ModelEntry> {
      if (!(await stampOf(path))) throw new InputError(`There is no file at ${path}.`);
      const watch = await watchOf(path);
      parts.save([...remembered.add(path)]);
      await run(watch);
      return watch.entry;
    },

    reconsider,

    dispose(): void {
      clearTimeout(patience);
      clearTimeout(restoring);
      listeners.clear();
      [...watches.keys()].forEach(release);
    },
  };
}
