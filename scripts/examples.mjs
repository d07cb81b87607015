import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { compile, compileShared } from './compile.mjs';
import { root } from './paths.mjs';

export const examplesFolder = path.join(root, 'examples');

/** Compiles every example into `outFolder`, and gives the path of each result. */
export async function buildExamples(outFolder = path.join(examplesFolder, 'build')) {
  await mkdir(outFolder, { recursive: true });
  const make = (how, source, output, flags = []) =>
    how(path.join(examplesFolder, source), path.join(outFolder, output), ['-Wall', ...flags]);
  const [ortOps, mxnetOps, host] = await Promise.all([
    make(compileShared, 'ort-ops/ops.c', 'libort_ops.so'),
    make(compileShared, 'mxnet-ops/ops.cc', 'libmxnet_ops.so'),
    make(compile, 'host/host.c', 'host', ['-ldl']),
  ]);
  return { ortOps, mxnetOps, host };
}
