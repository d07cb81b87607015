import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildExamples, examplesFolder } from '../../../scripts/examples.mjs';
import { oneNodeModel } from '../../support/one-node';
import { npmRuntime } from '../../support/runtimes';
import { scratchFolder } from '../../support/scratch';

/** A copy of examples/, with its plugins compiled into a git-ignored build folder. */
export async function exampleProject() {
  const folder = path.join(scratchFolder(), 'examples');
  const filter = (source) => source !== path.join(examplesFolder, 'build');
  cpSync(examplesFolder, folder, { recursive: true, filter });
  writeFileSync(path.join(folder, '.gitignore'), 'build/\n');
  await buildExamples(path.join(folder, 'build'));
  return folder;
}

/** The number of the last line of a file that holds some text. */
export function lineOf(file, text) {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.findLastIndex((line) => line.includes(text)) + 1;
}

/** Writes a model for the example host, and gives the arguments with which it loads that. */
export function hostArguments(folder) {
  const value = (name) => [{ name, type: 1 }];
  const node = {
    operator: 'Twice',
    domain: 'demo',
    opset: 1,
    inputs: value('x'),
    outputs: value('y'),
  };
  writeFileSync(path.join(folder, 'build/twice.onnx'), oneNodeModel(node));
  symlinkSync(npmRuntime, path.join(folder, 'build/libonnxruntime.so.1'));
  return ['build/libonnxruntime.so.1', 'build/libort_ops.so', 'build/twice.onnx'];
}
