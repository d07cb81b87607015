// `opvet model`: a model and libraries in, a report out.
import { qualifiedName } from '../../data/model-check';
import type { CheckedModel } from '../../data/model-check';
import { createReport } from '../../data/report';
import type { Report, SkippedFile } from '../../data/report';
import type { LoadSettings } from '../../data/settings';
import { withModel } from '../../onnx/model-file';
import { inspectPaths } from '../inspect-paths';
import { namedRuntime } from '../load/runtime-search';
import { checkModel } from './check-model';

export interface ModelJob {
  model: string;
  libraries: string[];
  providers?: string[];
}

function skippedParts({ path, operators }: CheckedModel): SkippedFile[] {
  const reasons = new Set(operators.flatMap(({ reason }) => reason ?? []));
  return [...reasons].map((reason) => {
    const names = operators.filter((operator) => operator.reason === reason).map(qualifiedName);
    return { path, reason: `${reason} Not checked: ${names.join(', ')}.` };
  });
}

export async function reportOnModel(
  distFolder: string,
  { model: path, libraries, providers }: ModelJob,
  settings: LoadSettings,
  signal?: AbortSignal,
): Promise<Report> {
  // No library should run for the sake of a file that is no model.
  await withModel(path, () => Promise.resolve());
  namedRuntime(settings);
  const listed =
    libraries.length > 0
      ? await inspectPaths(distFolder, libraries, settings, signal)
      : createReport({});
  const options = { providers, loading: settings, rules: settings.rules, signal };
  const { model, findings } = await checkModel(path, listed.libraries, options);
  return {
    ...listed,
    model,
    findings: [...listed.findings, ...findings],
    skipped: [...listed.skipped, ...skippedParts(model)],
  };
}
