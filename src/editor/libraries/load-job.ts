// Runs one build of one library, or decides not to.
import { createHash } from 'node:crypto';
import type { Finding } from '../../data/finding';
import { InputError, messageOf } from '../../data/input-error';
import type { Inspection } from '../../data/library';
import type { LoadSettings, RuleSettings } from '../../data/settings';
import { createQueue, ifUnchanged, stampOf } from '../../engine';
import type { Inspector } from '../../engine';
import type { Entry } from './entry';
import { digestOf, inputsOf, stampAll } from './load-inputs';
import type { LoadInputs } from './load-inputs';
import type { HeldRun } from './remembered';

export interface Job {
  path: string;
  /** The path to give the loader, which may be a link to `path`. */
  spelling: string;
  /** From `jobStamp`. */
  stamp: string | undefined;
  settings: LoadSettings;
  /** Whether the user asked for this run, which overrides a hold. */
  asked: boolean;
  /** The files that the last run depended on, as they are now. */
  inputs?: LoadInputs;
  signal: AbortSignal;
  /** Told of the operators while their attributes are still being learnt. */
  onListed?: (early: Inspection) => void;
}

export type Outcome = Pick<Entry, 'inspection' | 'paused' | 'error'> & { held?: HeldRun };

/** An outcome, and what it was made from. */
export type Result = Outcome & { inputs: LoadInputs };

export interface LoaderParts {
  inspector: Inspector;
  isTrusted(): boolean;
  onError: (error: unknown) => void;
}

/**
 * The same for two jobs with one build and one set of settings. Undefined when there is no file.
 * The first release also stamped the user's severities, so with `rules` this gives its stamp.
 */
export function jobStamp(
  build: string | undefined,
  settings: LoadSettings,
  rules: RuleSettings = {},
): string | undefined {
  // A hash, because it is stored, and the settings may hold the values of private variables.
  return (
    build &&
    createHash('sha256')
      .update(build + JSON.stringify({ ...settings, rules }))
      .digest('hex')
  );
}

const hasLine = ({ location }: Finding) => location.line !== undefined;

async function sourcesOf(findings: Finding[]): Promise<string> {
  return digestOf(await stampAll(findings.filter(hasLine).map(({ location }) => location.path)));
}

/** The text that the run's lines refer to went with the last window, so edits cannot be followed. */
async function findingsOf({ findings, sources }: HeldRun): Promise<Finding[] | undefined> {
  if (!findings || !sources || sources === (await sourcesOf(findings))) return findings;
  const outOfDate = 'Its file has changed since the run.';
  return findings.map((each) => (hasLine(each) ? { ...each, outOfDate } : each));
}

export function createLoader(parts: LoaderParts) {
  // Reading a library holds up the editor for a moment, so hundreds must not be read in one go.
  const [queueRead, queueLoad] = [createQueue(), createQueue()];

  async function onlyRead({ spelling, settings }: Job, paused: Entry['paused'], held?: HeldRun) {
    const reading = queueRead(() => parts.inspector.read(spelling, settings));
    const inspection = await reading.catch((error: unknown) => {
      parts.onError(error);
      return undefined;
    });
    return { paused, held, inspection };
  }

  /** What a held run found, unless one of its dependencies has changed since. */
  async function recalled(job: Job, held: HeldRun): Promise<Outcome | undefined> {
    const { inspection, ...rest } = await onlyRead(job, held.outcome, held);
    if (held.inputs && held.inputs !== digestOf(await inputsOf(inspection, job.settings)))
      return undefined;
    const findings = (await findingsOf(held)) ?? inspection?.findings ?? [];
    return { ...rest, inspection: inspection && { ...inspection, findings } };
  }

  async function load(job: Job, stamp: string): Promise<Outcome> {
    const { path, spelling, settings, signal, onListed } = job;
    const inspection = await queueLoad(
      () => ifUnchanged(path, () => parts.inspector.inspect(spelling, settings, signal, onListed)),
      signal,
    );
    // The watch on the file starts the next run.
    if (!inspection) return { paused: (await stampOf(path)) ? 'rebuilding' : 'missing' };
    const { status } = inspection.library;
    if (status !== 'crashed' && status !== 'timed-out') return { inspection };
    const { findings } = inspection;
    const sources = await sourcesOf(findings);
    return { inspection, held: { path, stamp, outcome: status, findings, sources } };
  }

  async function outcomeOf(job: Job, held?: HeldRun): Promise<Outcome> {
    const { path, stamp, asked, signal } = job;
    if (stamp === undefined) return { paused: 'missing' };
    if (!parts.isTrusted()) return onlyRead(job, 'untrusted', held);
    const kept = held?.stamp === stamp && !asked && (await recalled(job, held));
    if (kept) return kept;
    try {
      return await load(job, stamp);
    } catch (error) {
      if (signal.aborted) return onlyRead(job, 'cancelled', { path, stamp, outcome: 'cancelled' });
      if (!(await stampOf(path))) return { paused: 'missing' };
      // The row has only the message, and a bug of ours needs its stack.
      if (!(error instanceof InputError)) parts.onError(error);
      return { error: messageOf(error) };
    }
  }

  return async function runJob(job: Job, earlier?: HeldRun): Promise<Result> {
    const { held, ...outcome } = await outcomeOf(job, earlier);
    const inputs = await inputsOf(outcome.inspection, job.settings, job.inputs);
    const isNew = held && held !== earlier;
    return { ...outcome, inputs, held: isNew ? { ...held, inputs: digestOf(inputs) } : held };
  };
}
