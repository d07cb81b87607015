// The four incidents of docs/incidents.md. Each builds into a folder, and gives the arguments for opvet.
import path from 'node:path';
import { compile, compileShared } from './compile.mjs';
import {
  buildBackend,
  buildProvider,
  examplesFolder,
  linkRuntime,
  npmRuntime,
} from './examples.mjs';

const example = (file) => path.join(examplesFolder, file);

export const incidents = {
  async 'mxnet-unload'(folder, flags) {
    const [host, library] = await Promise.all([
      compile(example('incidents/mxnet_host.cc'), path.join(folder, 'mxnet_host'), [
        ...flags,
        '-ldl',
      ]),
      // A GNU unique symbol would keep it mapped, and hide the crash.
      compileShared(example('mxnet-ops/ops.cc'), path.join(folder, 'libmxnet_ops.so'), [
        '-fno-gnu-unique',
      ]),
    ]);
    return ['trace', '--', host, library];
  },
  async 'triton-env'(folder, flags) {
    return ['check', await buildBackend(folder, flags)];
  },
  async 'provider-context'(folder, flags) {
    return ['check', await buildProvider(folder, flags), '--runtime', npmRuntime];
  },
  async 'unused-runtime'(folder, flags) {
    const link = flags.includes('-DFAULTY') ? linkRuntime : ['-ldl'];
    return [
      'trace',
      '--',
      await compile(example('incidents/idle_host.c'), path.join(folder, 'idle_host'), [
        ...flags,
        ...link,
      ]),
    ];
  },
};
