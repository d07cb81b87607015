// Execution providers: plugin ones, and the older shared ones that only their own runtime can load.
import type { Binary } from '../../data/binary';
import type { Argument } from '../../data/library';
import type { Profile } from '../profile';
import { defaultProvider } from './abi';
import { isRuntimeName, runtimeStandIns } from './profile';
import { providerEntries } from './provider-abi';

/** Its constructors call into the runtime through a private C++ interface. */
function isLegacy({ exports, imports }: Binary): boolean {
  return (
    imports.some(({ name }) => name === 'Provider_GetHost') ||
    !exports.includes(providerEntries.create)
  );
}

function recognises({ exports, imports, needed, soname = '' }: Binary): boolean {
  if (exports.includes(providerEntries.create)) return true;
  // GetProvider alone is too common a name.
  const clues = [soname, ...needed, ...imports.map(({ name }) => name)];
  return (
    exports.includes('GetProvider') &&
    clues.some((name) => /onnxruntime_providers_|^Provider_GetHost$/.test(name))
  );
}

const float: Argument = { type: 'float', arity: 'required' };

export const ortProvider: Profile = {
  kind: 'ort-provider',
  name: 'ONNX Runtime provider',
  exports: /^(CreateEpFactories|ReleaseEpFactory|GetProvider)$/,
  recognises,
  refusal: (binary) =>
    isLegacy(binary)
      ? 'This is a shared provider, which only the ONNX Runtime that it was built with can load. Opvet reads it and does not run it; trace a program that uses it.'
      : undefined,
  entryFaults: (binary) =>
    isLegacy(binary) || binary.exports.includes(providerEntries.release)
      ? []
      : [
          `does not export ${providerEntries.release}, which ONNX Runtime requires. Define it as extern "C", with default visibility.`,
        ],
  isHostLibrary: (soname) =>
    isRuntimeName(soname) || soname.includes('onnxruntime_providers_shared'),
  hostSymbols: /^(OrtGetApiBase|Provider_GetHost)$/,
  unload: {
    verdict: 'after-sessions',
    summary: 'Unregister only after its sessions end',
    reasons: [
      'UnregisterExecutionProviderLibrary closes this library at once, so every session that uses it must be released first.',
    ],
  },
  loading: {
    entry: providerEntries.create,
    standIns: runtimeStandIns,
    runtime: 'imitated',
    oldestApi: 23,
    hasDetails: true,
  },
  checks: {
    'load-unload': { observer: true },
    'worker-thread': { runtime: true, observer: true },
    'process-exit': { runtime: true, observer: true },
  },
  // Any model makes the runtime create the provider, whether or not that takes the node.
  trialOperators: [
    {
      name: 'Mul',
      domain: '',
      provider: defaultProvider,
      opset: { start: 14, end: null },
      inputs: [float, float],
      outputs: [float],
      infersShapes: true,
      apiVersion: 1,
    },
  ],
};
