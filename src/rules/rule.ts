import type { Change } from '../data/change';
import type { Finding, RuleId } from '../data/finding';
import type { Incident, MemorySeries } from '../data/incident';
import type { KernelEvidence } from '../data/kernel';
import type { Library } from '../data/library';
import type { LibraryEvidence } from '../data/library-evidence';
import type { ModelEvidence } from '../data/model-check';
import type { SourceFact } from '../data/source-facts';

/** A finding before the rule's id is put on it. */
export interface Verdict extends Omit<Finding, 'rule' | 'key'> {
  /** The kind of fault and its subject, which becomes the key. It must outlast any rewording. */
  about: string;
}

export interface RunEvidence {
  incident: Incident;
  /** The rest of the same run. */
  others: Incident[];
  /** Where a verdict goes that has no better place. */
  program: string;
}

/** A pure function for each kind of evidence that the rule can judge. A profile adds what only its runtime can judge. */
export interface Rule {
  id: RuleId;
  /** One line, for the list of rules. */
  summary: string;
  library?: (evidence: LibraryEvidence) => Verdict[];
  /** For libraries that are given together. */
  libraries?: (libraries: Library[]) => Verdict[];
  source?: (fact: SourceFact) => Verdict[];
  run?: (evidence: RunEvidence) => Verdict[];
  kernel?: (evidence: KernelEvidence) => Verdict[];
  model?: (evidence: ModelEvidence) => Verdict[];
  /** For what a new build changes. */
  changes?: (changes: Change[]) => Verdict[];
  memory?: (series: MemorySeries, library: Library) => Verdict[];
}
