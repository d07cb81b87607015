// The finding for a sanitizer's report. It has no rule of its own: the fault decides which one it is.
import path from 'node:path';
import type { Finding, RuleId, Severity } from '../data/finding';
import type { Frame, Incident } from '../data/incident';
import type { LibraryEvidence } from '../data/library-evidence';
import type { SanitizerReport, StepReport } from '../data/sanitizer';
import { at, relatedTo } from './verdicts/about-run';
import type { Note } from './verdicts/about-run';

export interface SanitizerContext {
  /** Where the finding goes if the report has no place. */
  file: string;
  /** Completes "while ...". */
  doing?: string;
  /** If it is known for sure. Otherwise the report's own stack tells. */
  isInKernel?: boolean;
  /** What Opvet made up. Attributes are also withheld, to see whether the kernel does without. */
  madeUp?: 'inputs' | 'attributes';
  /** The sentences that end the message, in place of the usual ones. */
  closing?: (severity: Severity, advice: string) => string;
}

const outOfBounds = /(buffer|container|object)-(over|under)flow|overlap|negative-size|poison/;
const ofLifetime = /use-after-(free|return|scope)|free|(dealloc|type)-mismatch/;
const undefinedAccess = /out of bounds|insufficient space|misaligned|null pointer/;

export const isLeak = ({ tool, fault }: SanitizerReport) =>
  tool === 'LeakSanitizer' && fault.endsWith('leak');

const isRace = ({ fault }: SanitizerReport) => fault.startsWith('data race');
const isUndefined = ({ fault }: SanitizerReport) => fault === 'undefined-behavior';

function isBadAccess(report: SanitizerReport): boolean {
  const { fault, message } = report;
  return isUndefined(report)
    ? undefinedAccess.test(message)
    : outOfBounds.test(fault) || ofLifetime.test(fault) || fault === 'unknown-crash';
}

function ruleOf(report: SanitizerReport, isInKernel = false): RuleId {
  if (isLeak(report)) return 'growing-leak';
  if (isInKernel && isRace(report)) return 'kernel-state';
  return isInKernel && isBadAccess(report) ? 'kernel-memory' : 'plugin-crash';
}

function severityOf(report: SanitizerReport, madeUp: SanitizerContext['madeUp']): Severity {
  if (isLeak(report)) return 'warning';
  if (!madeUp) return 'error';
  // A guess can break what an operator assumes of its sizes and values, and none of these rests on that.
  const isNull = madeUp === 'inputs' && report.message.includes('null pointer');
  return isRace(report) || ofLifetime.test(report.fault) || isNull ? 'warning' : 'info';
}

function adviceOn(report: SanitizerReport): string {
  if (isLeak(report)) return 'Free what is allocated there.';
  if (isRace(report)) return 'Guard the data with a lock, or give each thread its own.';
  if (outOfBounds.test(report.fault)) return 'Check the index against the size.';
  if (report.fault.includes('use-after')) return 'Keep the memory alive until its last use.';
  return isUndefined(report) ? 'The compiler may make any code of that, so mend the line.' : '';
}

/** The same fault gives the same key and location in every run and every check. */
export function sanitizerFinding(report: SanitizerReport, context: SanitizerContext): Finding {
  const { tool, fault, message, site, others, statedAt, text } = report;
  const { file, doing, madeUp, closing, isInKernel = report.isInKernel } = context;
  const rule = ruleOf(report, isInKernel);
  const notes: Note[] = [
    [isLeak(report) ? 'The block is allocated' : 'It happens', site],
    ...others.map((other): Note => [other.what, other.site]),
  ];
  const places = notes.flatMap(([, each]) => each?.places[0] ?? []);
  const lined = places.find(({ location }) => location.line);
  const location = lined?.location ?? statedAt ?? places[0]?.location ?? { path: file };
  const where =
    statedAt && !lined ? ` at ${path.basename(statedAt.path)}:${statedAt.line}` : at(site);

  const name = isUndefined(report) ? 'undefined behavior' : isLeak(report) ? 'a leak' : fault;
  const severity = severityOf(report, madeUp);
  const doubt = `Opvet made up the ${madeUp}. They may be to blame, so write a case with real ones.`;
  const sentences = [
    `${tool} reported ${name}${where}${doing ? `, while ${doing}` : ''}${message && `: ${message}`}.`,
    closing?.(severity, adviceOn(report)) ?? (severity === 'info' ? doubt : adviceOn(report)),
  ];
  return {
    rule,
    key: `${rule}:sanitizer:${fault}${location.line ? '' : at(site, ':').replace(' ', '')}`,
    severity,
    message: sentences.filter(Boolean).join(' '),
    location,
    related: notes.flatMap(relatedTo).filter((place) => place.location !== location),
    output: text,
  };
}

const identityOf = ({ key, location }: Finding) => JSON.stringify([key, location]);

function contextOf({ after }: StepReport, file: string): SanitizerContext {
  const subject = `${path.basename(file)} was`;
  if (after?.type === 'listed')
    return { file, doing: `${subject} creating a kernel`, isInKernel: true, madeUp: 'attributes' };
  if (after?.type !== 'step') return { file };
  const { doing, optionalFor } = after.step;
  return {
    file,
    doing: `${subject} ${doing}`,
    ...(optionalFor !== undefined && { madeUp: 'inputs' }),
  };
}

/** For the reports of the children that loaded `library`, each fault once. */
export function judgeStepReports(reports: StepReport[], library: string): Finding[] {
  const findings = reports.map((report) => sanitizerFinding(report, contextOf(report, library)));
  return distinctFaults(findings, (finding) => finding);
}

/** What a child that runs kernels met while it loaded and registered the library, and the listing did not. */
export function judgeStartOfRun(
  reports: StepReport[],
  { library, load }: LibraryEvidence,
): Finding[] {
  const known = new Set(judgeStepReports(load?.sanitized ?? [], library.path).map(identityOf));
  const atStart = reports.filter(({ after }) => after?.type !== 'run-stage');
  return judgeStepReports(atStart, library.path).filter((each) => !known.has(identityOf(each)));
}

/** A leak counts if the user's code made it. One that only another leak points to goes with that one. */
export function usersReports(reports: SanitizerReport[]): SanitizerReport[] {
  const theirs = reports.filter((report) => !isLeak(report) || report.site.places.length > 0);
  const hasDirect = theirs.some(({ fault }) => fault === 'leak');
  return theirs.filter(({ fault }) => fault !== 'indirect leak' || !hasDirect);
}

/** With abort_on_error, the sanitizer's own last step looks like a crash. */
export function isSanitizersAbort(incident: Incident, reports: SanitizerReport[]): boolean {
  if (incident.kind !== 'crash' || incident.crash.signal !== 'SIGABRT') return false;
  const isInSanitizer = ({ module }: Frame) => /\/lib(clang_rt\.)?(a|l|t|ub)san/.test(module);
  return (
    reports.some(endsProcess) ||
    (reports.length > 0 && incident.crash.site.frames.some(isInSanitizer))
  );
}

/** The first of each key and location. */
export function distinctFaults<Item>(items: Item[], findingOf: (item: Item) => Finding): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const identity = identityOf(findingOf(item));
    return !seen.has(identity) && seen.add(identity);
  });
}

/** Whether the sanitizer ends the process after such a report, unless it is told otherwise. */
export const endsProcess = (report: SanitizerReport) =>
  !isUndefined(report) && !(report.tool === 'ThreadSanitizer' && /^[a-z]/.test(report.fault));
