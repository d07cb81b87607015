import type { Profile } from '../profile';
import { attributeLearning, imitatedHost, listOperators } from './host';
import { apiBaseFunction, defaultEntry, isEntrySymbol, isRuntimeName, mangledEntry } from './names';
import { describeOperator } from './operator';
import { ortRules } from './rules';
import { exactRelease } from './rules/release';

export const ortCustomOps: Profile = {
  kind: 'ort-custom-ops',
  name: 'ONNX Runtime',
  hostName: 'ONNX Runtime',
  exports: /^(RegisterCustomOps|OrtGetApiBase)$/,
  recognises: ({ exports }) => exports.includes(defaultEntry),
  recognisedBy: `${defaultEntry} (ONNX Runtime)`,
  isRuntimeItself: ({ exports }) => exports.includes(apiBaseFunction),
  renamableEntry: { usual: defaultEntry, mangled: mangledEntry, isSymbol: isEntrySymbol },
  unload: {
    verdict: 'after-sessions',
    summary: 'Unload only after its sessions end',
    reasons: [
      'ONNX Runtime keeps pointers into this library, so every session made from it must be released first, and its session options not used again. RegisterCustomOpsLibrary_V2 closes it at the right time.',
    ],
  },
  isHostLibrary: isRuntimeName,
  hostSymbols: /^Ort(GetApiBase|SessionOptionsAppend\w+)$/,
  hostCode: {
    fileNames: /^(onnxruntime_(pybind|binding)|libonnxruntime(_providers_shared)?(-[\d.]+)?\.so)/,
    headers: /\/(experimental_)?onnxruntime_\w+\.h$/,
    functions: /^(\S+ )?Ort::/,
  },
  describeOperator,
  registeringCode: { operator: /GetName\b|\w*Custom\w*\s*[<({]|\bREGISTER\w*\s*\(/ },
  kernelMethods: ['Compute', 'ComputeV2'],
  host: {
    ...imitatedHost,
    entry: defaultEntry,
    list: listOperators,
    attributes: attributeLearning,
    checks: {
      'load-unload': { observer: true },
      'register-twice': {},
      session: { host: true },
      'worker-thread': { host: true, observer: true },
      'process-exit': { host: true, observer: true },
      memory: { host: true },
    },
    planChecks: async (...given) => (await import('./checks')).planOperatorChecks(...given),
    runner: async () => (await import('./run/runner')).ortRunner,
  },
  rules: { ...ortRules, 'abi-mismatch': exactRelease },
  comparer: async () => (await import('./compare/comparer')).ortComparer,
  surveyModel: async (query) => (await import('./model/survey-model')).surveyModel(query),
};
