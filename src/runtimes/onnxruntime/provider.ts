// Execution providers: plugin ones, and the older shared ones that only their own runtime can load.
import type { Binary } from '../../data/binary';
import type { LibraryFault } from '../../data/finding';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Profile } from '../profile';
import { imitatedHost, listProvider } from './host';
import { isRuntimeName } from './names';
import { describeOperator } from './operator';
import { providerEntries } from './provider-abi';
import { ortRules } from './rules';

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

function lacksRelease({ file: { binary } }: LibraryEvidence): LibraryFault[] {
  if (!binary || isLegacy(binary) || binary.exports.includes(providerEntries.release)) return [];
  const predicate = `does not export ${providerEntries.release}, which ONNX Runtime requires. Define it as extern "C", with default visibility.`;
  return [{ about: `missing-export:${providerEntries.release}`, severity: 'error', predicate }];
}

export const ortProvider: Profile = {
  kind: 'ort-provider',
  name: 'ONNX Runtime provider',
  hostName: 'ONNX Runtime',
  exports: /^(CreateEpFactories|ReleaseEpFactory|GetProvider)$/,
  recognises,
  recognisedBy: `${providerEntries.create} (an execution provider)`,
  refusal: (binary) =>
    isLegacy(binary)
      ? 'This is a shared provider, which only the ONNX Runtime that it was built with can load. Opvet reads it and does not run it; trace a program that uses it.'
      : undefined,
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
  describeOperator,
  host: {
    ...imitatedHost,
    entry: providerEntries.create,
    list: listProvider,
    checks: {
      'load-unload': { observer: true },
      'worker-thread': { host: true, observer: true },
      'process-exit': { host: true, observer: true },
    },
    planChecks: async (...given) => (await import('./checks')).planProviderChecks(...given),
  },
  comparer: async () => (await import('./compare/comparer')).ortComparer,
  rules: { ...ortRules, 'entry-point': lacksRelease },
};
