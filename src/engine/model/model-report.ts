// `opvet model`: a model and libraries in, a report out.
import { attributeNotes } from '../../data/model-check';
import type { CheckedModel } from '../../data/model-check';
import { qualifiedName } from '../../data/operator';
import { createReport } from '../../data/report';
import type { Report, SkippedFile } from '../../data/report';
import { withModel } from '../../onnx/model-file';
import { loadSettingsOf } from '../configuration/configuration';
import type { Configuration } from '../configuration/configuration';
import { checkHostSettings } from '../host-settings';
import { inspectPaths } from '../inspect-paths';
import { checkModel } from './check-model';

function skippedParts({ path, operators }: CheckedModel): SkippedFile[] {
  const reasons = new Set(operators.flatMap(({ reason }) => reason ?? []));
  return [...reasons].map((reason) => {
    const names = operators.filter((operator) => operator.reason === reason).map(qualifiedName);
    return { path, reason: `${reason} Not checked: ${names.join(', ')}.` };
  });
}

function skippedAttributes({ path, operators }: CheckedModel): SkippedFile[] {
  return attributeNotes(operators).map((reason) => ({ path, reason }));
}

export async function reportOnModel(
  path: string,
  libraries: string[],
  configuration: Configuration,
  signal?: AbortSignal,
): Promise<Report> {
  // No library should run for the sake of a file that is no model.
  await withModel(path, () => Promise.resolve());
  const loading = loadSettingsOf(configuration);
  checkHostSettings(loading);
  const listed =
    libraries.length + configuration.libraries.length > 0
      ? await inspectPaths(libraries, configuration, signal)
      : createReport({});
  const options = { providers: configuration.providers, loading, signal };
  const { model, findings } = await checkModel(path, listed.libraries, options);
  return {
    ...listed,
    model,
    findings: [...listed.findings, ...findings],
    skipped: [...listed.skipped, ...skippedParts(model), ...skippedAttributes(model)],
  };
}
