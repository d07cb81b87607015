// What the way a program ended tells, where the journal is silent.
import type { Incident } from '../../data/incident';
import type { SkippedFile } from '../../data/report';
import { signalName } from '../../lifecycle/journal';
import type { Ledger } from '../../lifecycle/ledger';
import { nowhere } from '../../lifecycle/records';
import type { ProgramEnd } from './program';

const crashSignals = ['SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGABRT', 'SIGTRAP', 'SIGSYS'];

/** A shell exits with this plus the number of the signal that ended its command. */
const signalledStatus = 128;

/** The statuses that POSIX gives to a shell, `env` and the like. */
const launchFailures: Partial<Record<number, string>> = { 126: 'run', 127: 'find or load' };

function ownCrash({ incidents, duration }: Ledger, signal: string): Incident[] {
  const wasSeen = incidents.some(
    (incident) => incident.crash?.signal === signal && !('child' in incident),
  );
  return wasSeen ? [] : [{ kind: 'crash', crash: { signal, site: nowhere }, time: duration }];
}

/** The status may be the program's own choice, so it counts only if a child went without a last event. */
function passedOnCrash(ledger: Ledger, signal: string, vanished: number[]): Incident[] {
  const [id, another] = vanished;
  if (id === undefined || ledger.incidents.some(({ crash }) => crash?.signal === signal)) return [];
  // A process that went on to an unwatched program is known only by its earlier one.
  const isKnown = another === undefined && ledger.unwatched.length === 0;
  const child = isKnown ? { id, program: ledger.programOf(id) ?? '' } : undefined;
  return [{ kind: 'crash', crash: { signal, site: nowhere }, child, time: ledger.duration }];
}

/** A program's own handler, or an overflowed stack, keeps a crash from the observer. */
export function unseenCrash(ledger: Ledger, end: ProgramEnd, running: number[]): Incident[] {
  const signal = end.signal ?? signalName((end.code ?? 0) - signalledStatus);
  if (!crashSignals.includes(signal)) return [];
  if (end.signal) return ownCrash(ledger, signal);
  const vanished = ledger.unfinished.filter((id) => id !== end.id && !running.includes(id));
  return passedOnCrash(ledger, signal, vanished);
}

/** Only the launcher was watched, if the program that it is for never started. */
export function unstartedPart({ code }: ProgramEnd, program: string): SkippedFile[] {
  const failure = launchFailures[code ?? 0];
  if (!failure) return [];
  const reason = `It exited with status ${code}, as a launcher does when it cannot ${failure} a command. Such a command was not checked.`;
  return [{ path: program, reason }];
}
