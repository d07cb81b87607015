import type { Binary } from '../data/binary';
import type { LibraryEvidence } from '../data/library-evidence';
import { howToSet } from '../data/setting-names';
import type { FaultyEntry, SourceFact } from '../data/source-facts';
import { profiles } from '../runtimes';
import { defaultProfile, lacksNamedEntry, profileOf, pythonModuleOf } from '../runtimes/identify';
import type { Rule, Verdict } from './rule';
import { aboutLibrary } from './verdicts/about-library';
import { list } from './verdicts/about-run';
import { aboutFact } from './verdicts/about-source';

const mostCandidates = 3;

type Fault = [about: string, predicate: string];

function lackOf(entry: string | undefined): string {
  if (entry !== undefined) return `does not export the entry point ${entry}.`;
  const signs = profiles.flatMap(({ recognisedBy }) => recognisedBy ?? []);
  return `has no plugin entry point. Opvet looked for ${list(signs)}.`;
}

function withoutEntry(binary: Binary, { entry, links }: LibraryEvidence): Fault {
  const { name: runtime, renamableEntry } = defaultProfile;
  const wanted = entry ?? renamableEntry.usual;
  const mangled = renamableEntry.mangled(binary, entry);
  if (mangled)
    return [
      'mangled',
      `exports ${wanted} with C++ linkage, as ${mangled}, so ${runtime} cannot find it. Declare it extern "C".`,
    ];
  if (links?.hasHiddenEntry)
    return [
      'hidden',
      `defines ${wanted} but hides it, so ${runtime} cannot find it. Declare it extern "C" with __attribute__((visibility("default"))), not static, and list it in any version script.`,
    ];
  const python = pythonModuleOf(binary);
  if (python)
    return [
      'python-module',
      `is a Python extension module, with no ${renamableEntry.usual}. Import it as ${python}, or load the operator library that its package ships.`,
    ];
  const itself = profiles.find(({ isRuntimeItself }) => isRuntimeItself?.(binary));
  if (itself)
    return [
      'runtime-itself',
      `is ${itself.name} itself, not a plugin for it. Name it with ${howToSet(itself.hostSetting ?? 'runtime')}.`,
    ];
  const candidates = binary.exports
    .filter((name) => !name.startsWith('_'))
    .slice(0, mostCandidates);
  const advice =
    candidates.length > 0
      ? `If ${candidates.join(' or ')} registers its operators, name that with ${howToSet('entryPoints')}.`
      : 'If the source defines one, give it default visibility.';
  return ['missing', `${lackOf(entry)} ${advice}`];
}

function faultOf(evidence: LibraryEvidence): Fault | undefined {
  const { library, file, load } = evidence;
  if (file.binary?.type !== 'shared-library') return undefined;
  const profile = profileOf(library.kind);
  if (load?.failure?.cause === 'missing-export') {
    const { name } = load.failure;
    const cure = profile?.exportCure?.(name) ?? 'Define it, as extern "C"';
    return [
      `missing-export:${name}`,
      `does not export ${name}, which its host requires. ${cure}, with default visibility.`,
    ];
  }
  return !profile || lacksNamedEntry(evidence) ? withoutEntry(file.binary, evidence) : undefined;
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
    const fault = faultOf(evidence);
    return fault ? [aboutLibrary(evidence, fault[0], 'error', fault[1])] : [];
  },
};
