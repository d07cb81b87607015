// Runs one build of one library, or decides not to. Nothing else in the editor runs native code.
import { createHash } from 'node:crypto';
import type { Inspector } from '../../engine/inspector';
import { messageOf } from '../../model/input-error';
import type { LoadSettings } from '../../model/settings';
import type { Entry } from './entry';
import type { Held } from './memory';

export interface Job {
  path: string;
  /** From `jobStamp`. */
  stamp: string | undefined;
  settings: LoadSettings;
  /** Whether the user asked for this run, which overrides a hold. */
  asked: boolean;
  signal: AbortSignal;
}

export type Outcome = Pick<Entry, 'inspection' | 'paused' | 'error'> & { held?: Held };

export interface LoaderParts {
  inspector: Inspector;
  isTrusted(): boolean;
}

/** The same for two jobs with one build and one set of settings. Undefined when there is no file. */
export function jobStamp(build: string | undefined, settings: LoadSettings): string | undefined {
  // A hash, because it is stored, and the settings may hold the values of private variables.
  return (
    build &&
    createHash('sha256')
      .update(build + JSON.stringify(settings))
      .digest('hex')
  );
}

export async function runJob(parts: LoaderParts, job: Job, held?: Held): Promise<Outcome> {
  const { path, stamp, settings, asked, signal } = job;
  if (stamp === undefined) return { paused: 'missing' };

  async function onlyRead(paused: Entry['paused']): Promise<Outcome> {
    return {
      paused,
      inspection: await parts.inspector.read(path, settings).catch(() => undefined),
    };
  }

  if (!parts.isTrusted()) return { ...(await onlyRead('untrusted')), held };
  if (held?.stamp === stamp && !asked) return { ...(await onlyRead(held.outcome)), held };
  try {
    const inspection = await parts.inspector.inspect(path, settings, signal);
    const { status } = inspection.library;
    if (status !== 'crashed' && status !== 'timed-out') return { inspection };
    return { inspection, held: { path, stamp, outcome: status } };
  } catch (error) {
    if (signal.aborted)
      return { ...(await onlyRead('cancelled')), held: { path, stamp, outcome: 'cancelled' } };
    return { error: messageOf(error) };
  }
}
