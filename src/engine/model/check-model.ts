// Asks the runtime what a model needs, and puts that to the rules.
import type { Library } from '../../data/library';
import type { ModelCheck, ModelQuery } from '../../data/model-check';
import { withModel } from '../../onnx/model-file';
import { judge } from '../../rules/judge';
import { profiles } from '../../runtimes';

export type ModelOptions = Omit<ModelQuery, 'path' | 'libraries'>;

/** False while a model is still being written. */
export function isWholeModel(path: string): Promise<boolean> {
  return withModel(path, () => Promise.resolve(true)).catch(() => false);
}

/** Throws an InputError for a file that is no model. */
export async function checkModel(
  path: string,
  libraries: Library[],
  options: ModelOptions = {},
): Promise<ModelCheck> {
  const [surveyModel] = profiles.flatMap((profile) => profile.surveyModel ?? []);
  if (!surveyModel) throw new Error('No runtime reads models.');
  const evidence = await surveyModel({ ...options, path, libraries });
  return { model: evidence.model, findings: judge((rule) => rule.model?.(evidence)) };
}
