// `opvet run`: libraries and what to run in, a report out.
import type { Case } from '../../data/case';
import { identityOf } from '../../data/finding';
import type { Finding } from '../../data/finding';
import { InputError } from '../../data/input-error';
import { createReport, isUnjudged } from '../../data/report';
import type { Report, SkippedFile } from '../../data/report';
import type { RunResult } from '../../data/run';
import type { Configuration } from '../configuration/configuration';
import { findTargets, withInspector } from '../inspect-paths';
import { inspectionOf } from '../load/read-library';
import { askedCases, planCases } from './plan-cases';
import type { PlannedRun } from './plan-cases';
import { planModel } from './plan-model';
import { openModel } from './prepare-model';
import type { RunAsk } from './run-ask';
import { runPrepared } from './run-cases';
import type { ListedLibrary } from './run-cases';
import { debugKernel } from './run-kernels';
import { tensorFilesOf } from './save-outputs';

export { checkSaveFolder, saveOutputs } from './save-outputs';

interface Plan {
  libraries: ListedLibrary[];
  runs: PlannedRun[];
  skipped: SkippedFile[];
  cases: Case[];
}

/** Lists the libraries and reads every tensor, so that bad input is refused before anything runs. */
function withPlan<T>(
  paths: string[],
  ask: RunAsk,
  configuration: Configuration,
  signal: AbortSignal | undefined,
  use: (plan: Plan) => Promise<T>,
): Promise<T> {
  return withInspector(configuration, signal, async ({ inspector, stop, inTurn }) => {
    const model = ask.model === undefined ? undefined : await openModel(ask.model);
    const cases = model ? [] : await askedCases(ask, configuration);
    const { targets, skipped } = await findTargets(paths, configuration);
    const [first, ...others] = await Promise.all(
      targets.map((each) => inTurn(each, () => inspector.list(each.path, each.settings, stop))),
    );
    if (!first) throw new Error('No library was found, and none was missed.');
    const isProjectWide = ask.casesFiles.length + ask.caseNames.length === 0;
    const { runs, unused = [] } = model
      ? await planModel(model, [first, ...others], ask, stop)
      : { runs: planCases(cases, [first, ...others], isProjectWide && paths.length > 0) };
    return use({
      libraries: [first, ...others],
      runs,
      skipped: [...skipped, ...unused],
      cases,
    });
  });
}

/** Several cases can meet one fault. The first of its gravest accounts is kept. */
function distinct(findings: Finding[]): Finding[] {
  const kept = new Map<string, Finding>();
  for (const finding of findings) {
    const identity = identityOf(finding);
    const earlier = kept.get(identity);
    if (!earlier || (earlier.severity !== 'error' && finding.severity !== 'info'))
      kept.set(identity, finding);
  }
  return [...kept.values()];
}

/** It is incomplete if something that was asked for neither passed nor was found at fault. */
export function reportOnRuns(
  paths: string[],
  ask: RunAsk,
  configuration: Configuration,
  signal?: AbortSignal,
): Promise<{ report: Report; inputFiles: string[] }> {
  return withPlan(paths, ask, configuration, signal, async (plan) => {
    const runs: RunResult[] = [];
    // One library at a time, so that none slows the timing of another.
    for (const listed of plan.libraries) {
      const own = plan.runs.filter((each) => each.listed === listed).map(({ run }) => run);
      runs.push(...(await runPrepared(listed, own)));
    }
    const inspections = plan.libraries.map(({ evidence }) => inspectionOf(evidence));
    const unasked = new Set(plan.runs.flatMap(({ run, isUnasked }) => (isUnasked ? run : [])));
    const isWhole = runs.every((run) => unasked.has(run) || !isUnjudged(run));
    const report = createReport({
      libraries: inspections.map(({ library }) => library),
      runs,
      findings: distinct([...inspections, ...runs].flatMap(({ findings }) => findings)),
      skipped: plan.skipped,
      incomplete: isWhole ? undefined : 'A run that was asked for gave no verdict.',
    });
    return { report, inputFiles: tensorFilesOf(plan.cases, ask) };
  });
}

/** Starts a debugger on one run, in this terminal, and gives its exit status. */
export function debugRun(paths: string[], ask: RunAsk, configuration: Configuration) {
  return withPlan(paths, ask, configuration, undefined, ({ runs }) => {
    const [only, ...others] = runs.filter(({ isUnasked }) => !isUnasked);
    if (!only || others.length > 0)
      throw new InputError(
        `A debugger takes one run, and there are ${runs.length}. Name one library, and choose with --case NAME.`,
      );
    const { listed, run } = only;
    if (!('request' in run) || !listed.load) {
      const [cause] = inspectionOf(listed.evidence).findings;
      const reason = 'request' in run ? undefined : run.reason;
      throw new InputError(
        ['There is nothing to debug.', reason, cause?.message].filter(Boolean).join(' '),
      );
    }
    return debugKernel(listed.load, listed.evidence, run.request);
  });
}
