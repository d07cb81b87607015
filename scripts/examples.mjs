import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { compile, compileShared } from './compile.mjs';
import { root } from './paths.mjs';

export const examplesFolder = path.join(root, 'examples');

const buildFolder = path.join(examplesFolder, 'build');

export const npmRuntime = path.join(
  root,
  'node_modules/onnxruntime-node/bin/napi-v6/linux',
  process.arch,
  'libonnxruntime.so.1',
);
export const linkRuntime = [npmRuntime, `-Wl,-rpath,${path.dirname(npmRuntime)}`];

export function buildBackend(outFolder = buildFolder, flags = []) {
  return compileShared(
    path.join(examplesFolder, 'triton-backend/backend.c'),
    path.join(outFolder, 'libtriton_demo.so'),
    ['-Wall', ...flags, ...linkRuntime],
  );
}

export function buildProvider(outFolder = buildFolder, flags = []) {
  return compileShared(
    path.join(examplesFolder, 'ort-provider/provider.cc'),
    path.join(outFolder, 'libdemo_provider.so'),
    ['-Wall', '-fno-gnu-unique', ...flags],
  );
}

export function buildKernel() {
  return compileShared(
    path.join(examplesFolder, 'ort-kernel/brighten.c'),
    path.join(buildFolder, 'libbrighten.so'),
    ['-Wall'],
  );
}

/** Compiles the operator libraries and their host into `outFolder`, and gives the path of each. */
export async function buildExamples(outFolder = buildFolder) {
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
