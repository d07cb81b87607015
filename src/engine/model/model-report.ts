// `opvet model`: models and libraries in, a report out.
import { resolve } from 'node:path';
import { InputError } from '../../data/input-error';
import { attributeNotes } from '../../data/model-check';
import type { CheckedModel } from '../../data/model-check';
import { qualifiedName } from '../../data/operator';
import { createReport } from '../../data/report';
import type { Report, SkippedFile } from '../../data/report';
import { withModel } from '../../onnx/model-file';
import { distinctFindings } from '../../data/finding';
import { loadSettingsOf } from '../configuration/configuration';
import type { Configuration } from '../configuration/configuration';
import { fileKind } from '../files/file-kind';
import { nothingToCheck } from '../files/skips';
import { walkFolder } from '../files/walk';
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

const isModelName = (file: string) => /\.onnx$/i.test(file);

async function findModels(folder: string, { exclude }: Configuration, skipped: SkippedFile[] = []) {
  const { excluder } = await import('../source/source-files');
  return walkFolder(folder, {
    isWanted: isModelName,
    passesOver: excluder(folder, exclude),
    onSkip: (each) => skipped.push(each),
  });
}

async function modelsIn(folder: string, configuration: Configuration, skipped: SkippedFile[]) {
  const models = await findModels(folder, configuration, skipped);
  if (models.length === 0) throw nothingToCheck(`There is no .onnx file in ${folder}.`, skipped);
  return models;
}

/** A later folder with models and no plugin was surely meant as one of models. */
async function explained(skip: SkippedFile, folders: string[], configuration: Configuration) {
  const isOfModels =
    folders.some((folder) => resolve(folder) === skip.path && fileKind(folder) === 'folder') &&
    (await findModels(skip.path, configuration)).length > 0;
  const advice =
    'Its models were not checked, as only the first argument may be a folder of models.';
  return isOfModels ? { ...skip, reason: `${skip.reason} ${advice}` } : skip;
}

/** Among several models, one that cannot be read is skipped, and the others are still checked. */
async function eachReadable<T>(
  paths: string[],
  skipped: SkippedFile[],
  read: (path: string) => Promise<T>,
): Promise<T[]> {
  const results = [];
  for (const path of paths) {
    try {
      results.push(await read(path));
    } catch (error) {
      if (!(error instanceof InputError) || paths.length === 1) throw error;
      skipped.push({ path: resolve(path), reason: error.message });
    }
  }
  if (results.length === 0) throw nothingToCheck('No model could be read.', skipped);
  return results;
}

/** The first path is a model or a folder of them. Of the others, the `.onnx` files are models too. */
export async function reportOnModels(
  [first, ...others]: [string, ...string[]],
  configuration: Configuration,
  signal?: AbortSignal,
): Promise<Report> {
  const isModel = (path: string) => isModelName(path) && fileKind(path) !== 'folder';
  const libraries = others.filter((path) => !isModel(path));
  const skipped: SkippedFile[] = [];
  const leading =
    fileKind(first) === 'folder' ? await modelsIn(first, configuration, skipped) : [first];
  const given = [...leading, ...others.filter(isModel)];
  const paths = [...new Map(given.map((path) => [resolve(path), path])).values()];
  for (const path of paths.filter((each) => paths.length > 1 && !fileKind(each)))
    throw new InputError(`There is no file ${path}.`);

  // No library should run for the sake of a file that is no model.
  const readable = await eachReadable(paths, skipped, (path) =>
    withModel(path, () => Promise.resolve(path)),
  );
  const loading = loadSettingsOf(configuration);
  checkHostSettings(loading);
  const listed =
    libraries.length + configuration.libraries.length > 0
      ? await inspectPaths(libraries, configuration, signal)
      : createReport({});
  const options = { providers: configuration.providers, loading, signal };
  const checks = await eachReadable(readable, skipped, (path) =>
    checkModel(path, listed.libraries, options),
  );
  const models = checks.map(({ model }) => model);
  return {
    ...listed,
    model: models[0],
    models,
    findings: [...listed.findings, ...distinctFindings(checks.flatMap(({ findings }) => findings))],
    skipped: [
      ...(await Promise.all(
        listed.skipped.map((each) => explained(each, libraries, configuration)),
      )),
      ...skipped,
      ...models.flatMap((model) => [...skippedParts(model), ...skippedAttributes(model)]),
    ],
    incomplete: models.length < paths.length ? 'Some models could not be read.' : undefined,
  };
}
