// ONNX's own layout of a test: model.onnx beside test_data_set_N, with input_K.pb and output_K.pb.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../data/input-error';
import type { Tolerance } from '../../data/tensor';
import { fileKind } from '../files/file-kind';

export interface DataSet {
  name: string;
  folder: string;
  /** Paths. An output that has no file is not compared. */
  inputs: string[];
  outputs: (string | undefined)[];
}

/** That of ONNX's own test runner. */
const usualTolerance: Tolerance = { relative: 1e-3, absolute: 1e-7 };
const mostFiles = 10_000;

/** The entries whose names hold a number, by that number. */
function numbered(folder: string, pattern: RegExp): [number: number, name: string][] {
  try {
    return readdirSync(folder)
      .flatMap((name): [number, string][] => {
        const digits = pattern.exec(name)?.[1];
        return digits === undefined ? [] : [[Number(digits), name]];
      })
      .sort(([one], [other]) => one - other);
  } catch (error) {
    throw new InputError(`Cannot read ${folder}: ${messageOf(error)}`);
  }
}

function filesIn(folder: string, pattern: RegExp): (string | undefined)[] {
  const files = new Map(numbered(folder, pattern));
  const length = ([...files.keys()].at(-1) ?? -1) + 1;
  if (length > mostFiles) throw new InputError(`${folder} has a file numbered over ${mostFiles}.`);
  return Array.from({ length }, (_, index) => {
    const name = files.get(index);
    return name && path.join(folder, name);
  });
}

export function modelIn(folder: string): string {
  const usual = path.join(folder, 'model.onnx');
  if (fileKind(usual)) return usual;
  throw new InputError(
    `${folder} has no model.onnx. Name a model, or a folder with model.onnx and test_data_set_0.`,
  );
}

export function dataSetsIn(root: string): DataSet[] {
  const sets = numbered(root, /^test_data_set_(\d+)$/).map(([, name]) => {
    const folder = path.join(root, name);
    const inputs = filesIn(folder, /^input_(\d+)\.pb$/).map((file, index) => {
      if (file === undefined) throw new InputError(`${folder} has no input_${index}.pb.`);
      return file;
    });
    const outputs = filesIn(folder, /^output_(\d+)\.pb$/);
    if (inputs.length + outputs.length === 0)
      throw new InputError(`${folder} has no input_0.pb and no output_0.pb.`);
    return { name, folder, inputs, outputs };
  });
  if (sets.length > 0) return sets;
  throw new InputError(`${root} has no test_data_set_0. To run only its model, name that file.`);
}

/** A test may state its own in data.json. */
export function toleranceIn(folder: string): Tolerance {
  const file = path.join(folder, 'data.json');
  if (fileKind(file) !== 'file') return usualTolerance;
  try {
    const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
    const { rtol, atol } = JSON.parse(text) as Record<string, unknown>;
    return {
      relative: typeof rtol === 'number' ? rtol : usualTolerance.relative,
      absolute: typeof atol === 'number' ? atol : usualTolerance.absolute,
    };
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
