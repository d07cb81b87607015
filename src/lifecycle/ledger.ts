// Folds a journal into who held what, and what became of it. It passes no verdicts.
import type { Event } from '../data/event';
import type { Blindness, Incident, Site } from '../data/incident';
import type { Launch } from '../data/process';
import type { TimedReport } from '../data/sanitizer';
import type { BarKind } from '../data/trace';
import { Family } from './family';
import type { Root } from './family';
import { decodePath, readJournal, readShutOut } from './journal';
import { Process } from './process';
import type { Life } from './records';
import { Records } from './records';

export interface Ledger {
  /** False when the observer never started. */
  wasObserved: boolean;
  duration: number;
  incidents: Incident[];
  sanitized: TimedReport[];
  lives: Life[];
  born: Record<BarKind, number>;
  blindness: Blindness[];
  /** The versions of the runtimes that were watched. */
  runtimes: string[];
  /** Each program and library, with the journal's time of its latest load. */
  loaded: Map<string, number>;
  /** The ids of the processes that were not seen to exit or crash. */
  unfinished: number[];
  /** The ids of those that could not write an event. */
  shutOut: number[];
  /** The programs that were started, and in which the observer was not. */
  unwatched: Launch[];
  /** Undefined for a process that was never watched. */
  programOf: (id: number) => string | undefined;
}

export interface LedgerOptions {
  /** Whether a call is Opvet's own, when the process is its probe. */
  isOurs?: (site: Site) => boolean;
  /** Without it, the first process in the journal is the one that Opvet started. */
  root?: Root;
  signal?: AbortSignal;
}

const mostLoaded = 2000;

/** Python's package has a private copy of the runtime in this module. */
const pythonRuntime = 'onnxruntime_pybind11_state';

export async function readLedger(
  journal: string,
  { isOurs = () => false, root, signal }: LedgerOptions = {},
): Promise<Ledger> {
  const records = new Records();
  const family = new Family(records, root);
  const processes = new Map<number, Process>();
  const runtimes = new Set<string>();
  const loaded = new Map<string, number>();
  let linkedRuntime: { program: string; library: string } | undefined;
  let origin: number | undefined;

  function finish(process: Process | undefined): void {
    if (process && !process.hasEnded && process.hasEnv) records.blindness.add('cut-short');
    process?.end();
  }

  function take(event: Event | undefined): void {
    if (!event || event.lost) records.blindness.add('lost-events');
    if (!event) return;
    origin ??= event.time;
    records.now = Math.max(records.now, (event.time - origin) / 1000);

    family.take(event);
    if (event.type === 'start' || event.type === 'forked') {
      finish(processes.get(event.process));
      const parent = event.type === 'forked' ? processes.get(event.subject) : undefined;
      processes.set(event.process, new Process(records, family, isOurs, parent));
    }
    if (event.type === 'gap') records.blindness.add(event.reason);
    if (event.type === 'runtime') runtimes.add(event.version);
    if (event.type === 'load' && loaded.size < mostLoaded)
      loaded.set(decodePath(event.path), event.time);
    if (event.type === 'load' && event.path.includes(pythonRuntime))
      records.blindness.add('python');

    const process = processes.get(event.process);
    process?.take(event);
    if (event.type === 'exited' && process?.runtime?.module.permanent) {
      linkedRuntime = {
        program: process.space.modules[0]?.path ?? '',
        library: process.runtime.module.path,
      };
    }
  }

  await readJournal(journal, take, signal);
  const shutOut = await readShutOut(journal);
  if (shutOut.length > 0) records.blindness.add('lost-events');
  const unwatched = family.finish();
  for (const process of processes.values()) finish(process);
  if (linkedRuntime && records.born.env === 0)
    records.report({ kind: 'unused-runtime', ...linkedRuntime });

  return {
    wasObserved: origin !== undefined,
    duration: records.now,
    incidents: records.incidents,
    sanitized: records.sanitized,
    lives: [...records.lives],
    born: records.born,
    blindness: [...records.blindness],
    runtimes: [...runtimes],
    loaded,
    unfinished: family.unfinished,
    shutOut,
    unwatched,
    programOf: (id) => family.programOf(id),
  };
}
