import type { Finding, RuleId } from '../model/finding';
import type { Incident, MemorySeries } from '../model/incident';
import type { Library } from '../model/library';
import type { LibraryEvidence } from '../model/library-evidence';
import type { ModelEvidence } from '../model/model-check';
import type { SourceFact } from '../model/source-facts';

/** A finding before the rule's id is put on it. */
export type Verdict = Omit<Finding, 'rule'>;

export interface RunEvidence {
  incident: Incident;
  /** The rest of the same run. */
  others: Incident[];
  /** Where a verdict goes that has no better place. */
  program: string;
}

/** A pure function for each kind of evidence that the rule can judge. */
export interface Rule {
  id: RuleId;
  /** One line, for the list of rules. */
  summary: string;
  library?: (evidence: LibraryEvidence) => Verdict[];
  source?: (fact: SourceFact) => Verdict[];
  run?: (evidence: RunEvidence) => Verdict[];
  model?: (evidence: ModelEvidence) => Verdict[];
  memory?: (series: MemorySeries, library: Library) => Verdict[];
}
