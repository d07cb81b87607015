import type { Profile } from '../profile';
import { describeOperator } from './operator';
import { mxnetRules } from './rules';

export const mxnet: Profile = {
  kind: 'mxnet',
  name: 'MXNet',
  exports: /^(_(op|part|pass|msg)[A-Z]\w+|initialize)$/,
  // Everything of libmxnet, but not mxnet::ext, which each extension must link for itself.
  hostSymbols: /^(MX[A-Z]|_Z\D*(4nnvm|4dmlc|7mshadow|5mxnet(?!3ext)))/,
  recognises: ({ exports }) => exports.includes('_opVersion'),
  recognisedBy: '_opVersion (MXNet)',
  exportCure: (name) => (name.startsWith('_') ? 'Link lib_api.cc' : undefined),
  // An MXNet 1.6 library exports nothing else, but so may any library.
  admits: ({ exports }) => exports.includes('initialize'),
  unload: {
    verdict: 'never',
    summary: 'Never unload',
    reasons: [
      'MXNet cannot unregister the operators, partitioners and passes that it took from this library, and keeps pointers to their code. Keep it loaded until the process ends.',
    ],
  },
  describeOperator,
  registeringCode: {
    operator: /\bREGISTER_OP\s*\(\s*$|Registry<CustomOp>/,
    partitioner: /\bREGISTER_PARTITIONER\s*\(\s*$|Registry<CustomPartitioner>/,
    strategy: /\baddStrategy\s*\(\s*"$/,
    pass: /\bREGISTER_PASS\s*\(\s*$|Registry<CustomPass>/,
  },
  host: {
    entry: 'initialize',
    checks: {
      'load-unload': { observer: true },
      'register-twice': {},
      'process-exit': {},
      memory: {},
    },
  },
  comparer: async () => (await import('./comparer')).mxnetComparer,
  rules: mxnetRules,
};
