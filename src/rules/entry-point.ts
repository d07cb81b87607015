import type { Binary } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import type { FaultyEntry, SourceFact } from '../data/source-facts';
import { profileOf, pythonModuleOf } from '../runtimes';
import { apiBaseFunction, defaultEntry, mangledEntry } from '../runtimes/onnxruntime/profile';
import type { Rule, Verdict } from './rule';
import { aboutLibrary } from './verdicts/about-library';
import { aboutFact } from './verdicts/about-source';

const mostCandidates = 3;

function withoutEntry(binary: Binary, { entry, links }: LibraryEvidence): string {
  const mangled = mangledEntry(binary, entry);
  if (mangled) {
    return `exports ${entry ?? defaultEntry} with C++ linkage, as ${mangled}, so ONNX Runtime cannot find it. Declare it extern "C".`;
  }
  if (links?.hasHiddenEntry) {
    return `defines ${entry ?? defaultEntry} but hides it, so ONNX Runtime cannot find it. Declare it extern "C" with __attribute__((visibility("default"))), not static, and list it in any version script.`;
  }
  const python = pythonModuleOf(binary);
  if (python)
    return `is a Python extension module, with no ${defaultEntry}. Import it as ${python}, or load the operator library that its package ships.`;
  if (binary.exports.includes(apiBaseFunction))
    return 'is ONNX Runtime itself, not a plugin for it. Name it with --runtime or the setting opvet.runtime.';
  const lack =
    entry === undefined
      ? `has no plugin entry point: it exports neither ${defaultEntry} (ONNX Runtime) nor _opVersion (MXNet), a provider's CreateEpFactories or a Triton hook.`
      : `does not export the entry point ${entry}.`;
  const candidates = binary.exports
    .filter((name) => !name.startsWith('_'))
    .slice(0, mostCandidates);
  return candidates.length > 0
    ? `${lack} If ${candidates.join(' or ')} registers its operators, name that with --entry or the setting opvet.entryPoints.`
    : `${lack} If the source defines one, give it default visibility.`;
}

function explain(evidence: LibraryEvidence): string | undefined {
  const {
    library,
    file: { binary },
    entry,
    load,
  } = evidence;
  if (binary?.type !== 'shared-library') return undefined;
  if (load?.failure?.cause === 'missing-export') {
    const { name } = load.failure;
    const cure = name.startsWith('_') ? 'Link lib_api.cc' : 'Define it, as extern "C"';
    return `does not export ${name}, which its host requires. ${cure}, with default visibility.`;
  }
  if (library.kind === 'torch') {
    return `is a PyTorch operator library. It has no ${defaultEntry}, so ONNX Runtime cannot use it; load it with torch.ops.load_library.`;
  }
  const lacksNamedEntry =
    entry !== undefined && library.kind === 'ort-custom-ops' && !binary.exports.includes(entry);
  return library.kind === 'unknown' || lacksNamedEntry ? withoutEntry(binary, evidence) : undefined;
}

const predicates: Record<FaultyEntry['fault'], string> = {
  mangled:
    'has C++ linkage, so its exported name is mangled and ONNX Runtime cannot find it. Declare it extern "C", and check the spelling of any __cplusplus guard.',
  static:
    'is static, so the library does not export it and ONNX Runtime cannot find it. Remove the static.',
  signature:
    'has the wrong type, so ONNX Runtime calls it with arguments that it does not expect. It must take (OrtSessionOptions*, const OrtApiBase*) and return OrtStatus*.',
};

function inSource(fact: SourceFact): Verdict[] {
  return fact.kind === 'faulty-entry'
    ? [aboutFact(fact, 'error', `${fact.name} ${predicates[fact.fault]}`)]
    : [];
}

export const entryPoint: Rule = {
  id: 'entry-point',
  summary: "The plugin's entry point is missing, mangled, hidden or of the wrong type.",
  source: inSource,
  library(evidence) {
    const predicate = explain(evidence);
    const {
      library,
      file: { binary },
    } = evidence;
    const faults = (binary && profileOf(library.kind)?.entryFaults?.(binary)) ?? [];
    return [predicate ?? [], faults].flat().map((fault) => aboutLibrary(evidence, 'error', fault));
  },
};
