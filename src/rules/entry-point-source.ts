import type { FaultyEntry, SourceFact } from '../model/source-facts';
import type { Verdict } from './rule';
import { aboutFact } from './source-verdicts';

const predicates: Record<FaultyEntry['fault'], string> = {
  mangled:
    'has C++ linkage, so its exported name is mangled and ONNX Runtime cannot find it. Declare it extern "C", and check the spelling of any __cplusplus guard.',
  static:
    'is static, so the library does not export it and ONNX Runtime cannot find it. Remove the static.',
  signature:
    'has the wrong type, so ONNX Runtime calls it with arguments that it does not expect. It must take (OrtSessionOptions*, const OrtApiBase*) and return OrtStatus*.',
};

export function entryPointInSource(fact: SourceFact): Verdict[] {
  return fact.kind === 'faulty-entry'
    ? [aboutFact(fact, 'error', `${fact.name} ${predicates[fact.fault]}`)]
    : [];
}
