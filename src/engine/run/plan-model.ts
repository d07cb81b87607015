// Which libraries serve a model's run.
import path from 'node:path';
import type { Finding } from '../../data/finding';
import type { SkippedFile } from '../../data/report';
import type { RunResult } from '../../data/run';
import { checkModel } from '../model/check-model';
import type { PlannedRun } from './plan-cases';
import { prepareModel } from './prepare-model';
import type { OpenedModel } from './prepare-model';
import type { RunAsk } from './run-ask';
import { skippedRun, whyNotRun } from './run-cases';
import type { ListedLibrary } from './run-cases';

const pathOf = ({ evidence }: ListedLibrary) => evidence.library.path;

/** The runtime has the last word on what it can run, but it ignores a mistyped attribute in silence. */
function explained(result: RunResult, ofModel: Finding[]): RunResult {
  const hasRun = result.status === 'passed' || result.outputs.length > 0;
  const findings = ofModel.filter(({ rule }) => !hasRun || rule === 'attribute-mismatch');
  return { ...result, findings: [...findings, ...result.findings] };
}

export async function planModel(
  model: OpenedModel,
  libraries: [ListedLibrary, ...ListedLibrary[]],
  ask: RunAsk,
  signal?: AbortSignal,
): Promise<{ runs: PlannedRun[]; unused?: SkippedFile[] }> {
  const check = await checkModel(
    model.path,
    libraries.map(({ evidence }) => evidence.library),
    { loading: libraries[0].load?.settings, signal },
  );
  const needed = new Set(check.model.operators.map(({ library }) => library));
  const serving = libraries.filter((listed) => needed.has(pathOf(listed)));
  const fallback = libraries.find((listed) => whyNotRun(listed) === undefined) ?? libraries[0];
  const [listed = fallback, ...others] = serving;

  for (const each of [listed, ...others]) {
    const reason = whyNotRun(each);
    const subject = { operator: path.basename(model.path), name: '' };
    if (reason !== undefined)
      return { runs: [{ listed: each, run: skippedRun(pathOf(each), subject, reason) }] };
  }
  const host = {
    library: pathOf(listed),
    otherLibraries: others.map((each) => ({
      path: pathOf(each),
      entry: each.load?.settings.entry,
    })),
    settings: listed.load?.settings ?? {},
  };
  const runs = prepareModel(model, host, ask).map(({ request, finish }): PlannedRun => ({
    listed,
    run: { request, finish: (result) => finish(explained(result, check.findings)) },
  }));
  if (serving.length > 0) return { runs };
  const reason = 'The model uses none of its operators, so none of them was run.';
  return { runs, unused: libraries.map((each) => ({ path: pathOf(each), reason })) };
}
