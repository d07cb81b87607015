// Runs one build of one library, or decides not to. Nothing else in the editor runs native code.
import type { Inspector } from '../../engine/inspector';
import { readLibrary } from '../../engine/read-library';
import { messageOf } from '../../model/input-error';
import type { LoadSettings } from '../../model/settings';
import type { Entry } from './entry';
import type { Held } from './memory';

export interface Job {
  path: string;
  /** The build at that path; undefined when there is no file. */
  stamp: string | undefined;
  settings: LoadSettings;
  /** Whether the user asked for this run, which overrides a hold. */
  asked: boolean;
  signal: AbortSignal;
}

export type Outcome = Pick<Entry, 'inspection' | 'paused' | 'error'> & { hold?: Held['outcome'] };

export interface LoaderParts {
  inspector: Inspector;
  isTrusted(): boolean;
}

export async function runJob(parts: LoaderParts, job: Job, held?: Held): Promise<Outcome> {
  const { path, stamp, settings, asked, signal } = job;
  if (stamp === undefined) return { paused: 'missing' };
  const hold = held?.stamp === stamp ? held.outcome : undefined;

  async function onlyRead(paused: Entry['paused']): Promise<Outcome> {
    return { paused, inspection: await readLibrary(path, settings).catch(() => undefined) };
  }

  if (!parts.isTrusted()) return { ...(await onlyRead('untrusted')), hold };
  if (hold && !asked) return { ...(await onlyRead(hold)), hold };
  try {
    const inspection = await parts.inspector.inspect(path, settings, signal);
    const { status } = inspection.library;
    return {
      inspection,
      hold: status === 'crashed' || status === 'timed-out' ? status : undefined,
    };
  } catch (error) {
    if (signal.aborted) return { ...(await onlyRead('cancelled')), hold: 'cancelled' };
    return { error: messageOf(error) };
  }
}
