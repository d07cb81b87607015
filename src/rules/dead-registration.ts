// The side of op-lifetime that loading shows.
import type { LibraryEvidence } from '../model/library-evidence';
import type { DeadRegistration } from '../model/probe';
import { aboutLibrary } from './about-library';
import type { Verdict } from './rule';

const consequence =
  'ONNX Runtime keeps only a pointer to it, so the first session reads dead memory.';

function explain(dead: DeadRegistration): string {
  switch (dead.what) {
    case 'domain':
      return `releases the domain "${dead.domain}" after adding it to the session options. ${consequence} Keep the domain in a static variable.`;
    case 'stack-operator':
      return `registers the operator ${dead.name} from a local variable, which is gone when registration returns. ${consequence} Make it static.`;
    case 'freed-operator':
      return `frees operator ${dead.index + 1} of the domain "${dead.domain}" before registration returns. ${consequence} Make its owner static.`;
  }
}

export function deadRegistrations(evidence: LibraryEvidence): Verdict[] {
  return (evidence.load?.dead ?? []).map((dead) => aboutLibrary(evidence, 'error', explain(dead)));
}
