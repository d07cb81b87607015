// Trace Program: runs a program under the observer, and judges what it did.
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Blindness } from '../../data/incident';
import { InputError } from '../../data/input-error';
import { programPath } from '../../data/paths';
import type { Launch } from '../../data/process';
import type { SkippedFile } from '../../data/report';
import type { Trace } from '../../data/trace';
import { readLedger } from '../../lifecycle/ledger';
import type { Ledger } from '../../lifecycle/ledger';
import { judgeIncidents, mayMatter } from '../../rules/incidents';
import { isSanitizersAbort } from '../../rules/sanitizer';
import { fileKind } from '../files/file-kind';
import { buildsOf } from './builds';
import type { TracedBuild } from './builds';
import { unseenCrash, unstartedPart } from './ending';
import { placeIncidents, withFileFacts } from './incidents';
import { blindnessNotes, NoObserver, withObserver } from './observer';
import type { Observation } from './observer';
import { lookUpPlaces, sitesIn } from './places';
import { runProgram } from './program';
import type { Program, ProgramEnd } from './program';
import { judgeSanitized } from './sanitized-program';
import { timelineOf } from './timeline';
import { blindSpotsOf, skippedParts, stillRunning } from './unwatched';

export interface TraceRequest extends Program {
  /** Keep the addresses of unloaded libraries empty, which can turn a silent fault into a crash. */
  reserveAddresses?: boolean;
  /** Also look up the source lines of the timeline's bars, which a clean run otherwise does not wait for. */
  timelineLines?: boolean;
  /** Is told which builds ran. They belong to this machine, and so are no part of the trace. */
  onBuilds?: (builds: TracedBuild[]) => void;
}

function notesOn({ runtimes }: Ledger, blindness: Blindness[], skipped: SkippedFile[]): string[] {
  const watched = runtimes.map((version) => `Watched ONNX Runtime ${version}.`);
  if (runtimes.length === 0 && skipped.length === 0)
    watched.push(
      'No libonnxruntime was loaded, so only libraries, threads and handlers were watched.',
    );
  return [...watched, ...blindness.map((reason) => blindnessNotes[reason])];
}

/** A static program may start others that are watched. */
function unwatchedRoot(ledger: Ledger, { id }: ProgramEnd, request: TraceRequest): Launch[] {
  if (ledger.programOf(id) !== undefined) return [];
  const { command, cwd = '.', environment } = request;
  const [name = ''] = command;
  const search = name.includes('/') ? undefined : (environment?.PATH ?? process.env.PATH);
  return [{ path: name, folder: path.resolve(cwd), search }];
}

function stoppedPart({ command, cwd, stop }: TraceRequest): SkippedFile {
  const when = typeof stop?.reason === 'string' ? ` ${stop.reason}` : '';
  const reason = `Opvet stopped it${when}, so the rest of its run is not checked.`;
  return { path: programPath(command, cwd), reason };
}

async function judgeRun(
  ledger: Ledger,
  running: number[],
  end: ProgramEnd,
  request: TraceRequest,
): Promise<Trace> {
  const { command, cwd } = request;
  const [name = ''] = command;
  if (!ledger.wasObserved) {
    throw new InputError(
      `${name} ${endingOf(end)} without being observed, so nothing was checked. Opvet cannot watch a program that is static, set-user-ID or not built on glibc, or that fails to start.`,
    );
  }
  const program = programPath(command, cwd);
  const spots = blindSpotsOf(ledger, running);
  const unwatched = [...unwatchedRoot(ledger, end, request), ...ledger.unwatched];
  const skipped = skippedParts(unwatched, spots, program);
  const notes = notesOn(ledger, [...spots.keys()], skipped);

  const reports = ledger.sanitized.map(({ report }) => report);
  const incidents = [...ledger.incidents, ...unseenCrash(ledger, end, running)]
    .filter((incident) => !isSanitizersAbort(incident, reports))
    .map(withFileFacts)
    .filter(mayMatter);
  const caveat = await placeIncidents(incidents);
  if (request.timelineLines) await lookUpPlaces(sitesIn(ledger.lives));

  const sanitized = await judgeSanitized(ledger.sanitized, cwd);
  const judged = [
    ...judgeIncidents(incidents, program).map(({ finding, incident }) => ({
      finding,
      time: incident.time,
      bar: incident.bar,
    })),
    ...sanitized.judged,
  ];
  const marks = judged.map((mark, finding) => ({ ...mark, finding }));
  return {
    format: 'opvet-trace',
    version: 1,
    command,
    ending: endingOf(end),
    notes: [...new Set([...notes, ...(caveat ? [caveat] : []), ...sanitized.notes])],
    findings: judged.map(({ finding }) => finding),
    skipped: [
      ...(end.wasStopped ? [stoppedPart(request)] : unstartedPart(end, program)),
      ...skipped,
    ],
    timeline: timelineOf(ledger, marks),
  };
}

function endingOf({ code, signal }: ProgramEnd): string {
  return signal ? `was ended by ${signal}` : `exited with status ${code ?? 0}`;
}

async function observe(request: TraceRequest, observation: Observation): Promise<Trace> {
  const end = await runProgram(request, observation);
  const root = { id: end.id, succeeded: end.code === 0 };
  const { journal } = observation;
  const { size } = statSync(journal);
  const ledger = await readLedger(journal, { root });
  const running = stillRunning(ledger, () => statSync(journal).size > size);
  // A program may go on long after its last event: it is killed, or becomes one that is not watched.
  ledger.duration = Math.max(ledger.duration, end.lasted);
  request.onBuilds?.(await buildsOf(ledger));
  return judgeRun(ledger, running, end, request);
}

/** Throws an InputError when the program cannot be run or observed. */
export async function traceProgram(request: TraceRequest): Promise<Trace> {
  const { cwd, reserveAddresses = false } = request;
  if (cwd !== undefined && fileKind(cwd) !== 'folder')
    throw new InputError(`There is no folder ${cwd} to run in.`);
  try {
    return await withObserver(reserveAddresses, (observation) => observe(request, observation));
  } catch (error) {
    throw error instanceof NoObserver
      ? new InputError(`The trace is skipped. ${error.message}`)
      : error;
  }
}
