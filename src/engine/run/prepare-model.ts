// The runs of a whole model: on given inputs, on a test folder's, or on made-up ones.
import path from 'node:path';
import { InputError } from '../../data/input-error';
import type { RunResult } from '../../data/run';
import type { LoadSettings } from '../../data/settings';
import type { Tolerance } from '../../data/tensor';
import { withModel } from '../../onnx/model-file';
import { signatureOf } from '../../onnx/model-signature';
import type { ModelSignature, ModelValue } from '../../onnx/model-signature';
import { filled } from '../../tensors/fill';
import { readNamedTensorProto } from '../../tensors/tensor-proto';
import { fileKind } from '../files/file-kind';
import { expectedOf, withExpected } from './expected';
import { assign, elementTypeOf, neededFirst, readInput } from './model-tensors';
import { listOf, suggestion } from './nearest-name';
import { about } from './overloads';
import type { PreparedRun } from './prepare-case';
import { runCommand, typedPath } from './repeat';
import type { RunAsk } from './run-ask';
import { dataSetsIn, modelIn, toleranceIn } from './test-folder';

export interface OpenedModel extends ModelSignature {
  path: string;
  /** The test folder that it is in, if that was named. */
  folder?: string;
}

/** The libraries that serve a model, and the settings of the first. */
export interface ModelHost {
  library: string;
  otherLibraries: { path: string; entry?: string }[];
  settings: LoadSettings;
}

interface Given {
  name?: string;
  inputs: string[];
  expect: string[];
  tolerance?: Partial<Tolerance>;
  /** The file that a wrong result is reported on. */
  place: string;
}

export async function openModel(named: string): Promise<OpenedModel> {
  const folder = fileKind(named) === 'folder' ? named : undefined;
  const file = folder === undefined ? named : modelIn(folder);
  const signature = await withModel(file, (model) => Promise.resolve(signatureOf(model)));
  return { ...signature, path: path.resolve(file), folder: folder && path.resolve(folder) };
}

/** A free size becomes 1, which every batch size and most broadcasts allow. */
function madeUp(value: ModelValue, seed: number) {
  const shape = value.shape?.map((size) => size ?? 1) ?? [1];
  return about(`The model's input ${value.name}`, () => filled(elementTypeOf(value), shape, seed));
}

function prepare(model: OpenedModel, host: ModelHost, given: Given): PreparedRun {
  const { library, otherLibraries, settings } = host;
  const folder = process.cwd();
  const texts = assign(given.inputs, model.inputs, 'input');
  const values = model.inputs
    .filter((each) => !each.hasDefault || texts.has(each))
    .sort(neededFirst);
  const missing = values.filter((value) => !texts.has(value)).map(({ name }) => name);
  const isGuessed = missing.length > 0;
  if (isGuessed && given.inputs.length + given.expect.length > 0)
    throw new InputError(`The model also needs a value for ${listOf(missing)}.`);
  const inputs = values.map((value, seed) => {
    const text = texts.get(value);
    return text === undefined ? madeUp(value, seed) : readInput(value, text, folder, seed);
  });

  const expected = assign(given.expect, model.outputs, 'output');
  const outputs = model.outputs.map((value) => {
    const text = expected.get(value) ?? 'null';
    if (text === 'null') return undefined;
    return expectedOf(text, folder, `The expected output ${value.name}`, elementTypeOf(value));
  });

  const libraries = [library, ...otherLibraries.map((other) => other.path)];
  const repeat = {
    command: runCommand(libraries, settings, ['--model', typedPath(model.path, settings)]),
    inputs: isGuessed ? undefined : values.map((value) => `${value.name}=${texts.get(value)}`),
  };
  const subject = { model: model.path, inputNames: values.map(({ name }) => name), otherLibraries };
  const finish = (result: RunResult) =>
    withExpected(
      { ...result, case: given.name, inputsFrom: isGuessed ? 'guess' : 'user' },
      { outputs, tolerance: given.tolerance, location: { path: given.place } },
    );
  return { request: { subject, inputs, isGuessed, repeat }, finish };
}

/** A data set's files go by the names in them if the model has them all, and else by their numbers. */
function textsOf(
  files: (string | undefined)[],
  values: ModelValue[],
  typed: (file: string) => string,
): string[] {
  const present = files.filter((file) => file !== undefined);
  const names = values.length > 1 ? present.map((file) => readNamedTensorProto(file).name) : [];
  const known = new Set(names.filter((name) => values.some((value) => value.name === name)));
  return known.size === present.length
    ? present.map((file, index) => `${names[index]}=${typed(file)}`)
    : files.map((file) => (file === undefined ? 'null' : typed(file)));
}

/** Reads every tensor. Throws an InputError for one that the model cannot take. */
export function prepareModel(model: OpenedModel, host: ModelHost, ask: RunAsk): PreparedRun[] {
  const { inputs, expect, tolerance, caseNames } = ask;
  if (model.folder === undefined || inputs.length + expect.length > 0) {
    if (caseNames.length > 0)
      throw new InputError('Only the data sets of a test folder have names.');
    return [prepare(model, host, { inputs, expect, tolerance, place: model.path })];
  }

  const sets = dataSetsIn(model.folder);
  const names = sets.map(({ name }) => name);
  for (const name of caseNames.filter((each) => !names.includes(each)))
    throw new InputError(
      `There is no data set ${name}. ${suggestion(name, names, 'The folder has')}`,
    );
  const stated = toleranceIn(model.folder);
  const typed = (file: string) => typedPath(file, host.settings);
  return sets
    .filter(({ name }) => caseNames.length === 0 || caseNames.includes(name))
    .map((set) =>
      about(set.name, () =>
        prepare(model, host, {
          name: set.name,
          inputs: textsOf(set.inputs, model.inputs, typed),
          expect: textsOf(set.outputs, model.outputs, typed),
          tolerance: { ...stated, ...tolerance },
          place: set.folder,
        }),
      ),
    );
}
