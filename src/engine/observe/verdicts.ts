import type { Finding } from '../../data/finding';
import type { Incident } from '../../data/incident';
import type { RuleSettings } from '../../data/settings';
import { judge } from '../../rules';
import { withoutIgnored } from '../source/ignore-edit';
import { readSourceText } from '../source/source-text';

async function isIgnored(finding: Finding): Promise<boolean> {
  const { path, line } = finding.location;
  const text = line === undefined ? undefined : await readSourceText(path).catch(() => undefined);
  return text !== undefined && withoutIgnored([finding], text).length === 0;
}

/** The findings of a run, each with the incident behind it. `program` is where one with no other place goes. */
export async function judgeIncidents(incidents: Incident[], program: string, rules?: RuleSettings) {
  const judged: { finding: Finding; incident: Incident }[] = [];
  for (const incident of incidents) {
    const others = incidents.filter((other) => other !== incident);
    for (const finding of judge((rule) => rule.run?.({ incident, others, program }), rules)) {
      if (!(await isIgnored(finding))) judged.push({ finding, incident });
    }
  }
  return judged;
}
