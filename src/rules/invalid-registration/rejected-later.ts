// Registrations that go through, and that the host then refuses.
import type { Severity } from '../../data/finding';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Verdict } from '../rule';
import { aboutLibrary } from '../verdicts/about-library';
import { mxnetFaults } from './mxnet';
import { ortFaults } from './onnxruntime';

/** `predicate` follows the library's name in a sentence. */
export type Fault = [severity: Severity, predicate: string];

const mostFaults = 50;

export function rejectedLater(evidence: LibraryEvidence): Verdict[] {
  const { library } = evidence;
  if (library.status !== 'loaded') return [];
  const faults = library.kind === 'mxnet' ? mxnetFaults(evidence) : ortFaults(library);
  const distinct = new Map<string, Severity>();
  for (const [severity, predicate] of faults)
    if (distinct.set(predicate, severity).size === mostFaults) break;
  return [...distinct].map(([predicate, severity]) => aboutLibrary(evidence, severity, predicate));
}
