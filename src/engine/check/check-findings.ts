// Puts what one check saw to the rules.
import type { Finding } from '../../data/finding';
import type { Incident } from '../../data/incident';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { RuleSettings } from '../../data/settings';
import { judge } from '../../rules';
import { listingOf, ofType } from '../load/listing';
import { completeIncidents } from '../observe/incidents';
import { judgeIncidents } from '../observe/verdicts';
import type { Attempt } from './attempt';

export function isUnexplainedCrash(incident: Incident): boolean {
  return incident.kind === 'crash' && !incident.unloaded;
}

export async function findingsOf(
  distFolder: string,
  listed: LibraryEvidence,
  { outcome, incidents: all }: Attempt,
  rules?: RuleSettings,
): Promise<Finding[]> {
  // Where a host must never unload, staying mapped does no harm.
  const mayUnload = listed.library.unload?.verdict !== 'never';
  const { incidents } = await completeIncidents(
    distFolder,
    all.filter(({ kind }) => mayUnload || kind !== 'still-mapped'),
  );
  const explained = incidents.filter((incident) => !isUnexplainedCrash(incident));
  const fromRun = await judgeIncidents(explained, listed.library.path, rules);

  // A crash that the observer cannot explain is told as loading tells one: by its step and output.
  const { library, load } = listingOf(listed.library, outcome);
  if (explained.some(({ crash }) => crash)) load.ending = { by: 'finishing' };
  load.crashedAt = incidents.find(isUnexplainedCrash)?.crash?.site;
  const known = new Set(
    judge((rule) => rule.library?.(listed), rules).map(({ message }) => message),
  );
  const fromLoad = judge(
    (rule) =>
      rule.library?.({ ...listed, library: { ...listed.library, output: library.output }, load }),
    rules,
  );

  const fromMemory = ofType(outcome.records, 'memory').flatMap(({ series }) =>
    judge((rule) => rule.memory?.(series, listed.library), rules),
  );
  return [
    ...fromRun.map(({ finding }) => finding),
    ...fromLoad.filter(({ message }) => !known.has(message)),
    ...fromMemory,
  ];
}
