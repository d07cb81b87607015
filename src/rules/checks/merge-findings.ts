// One list from the findings of a listing, of every run and of every check.
import type { CheckResult } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { RunResult } from '../../data/run';

/** Several checks can meet one fault. The gravest account of it is kept. */
function distinct(findings: Finding[]): Finding[] {
  const kept = new Map<string, Finding>();
  for (const finding of findings) {
    const { rule, key, location, severity } = finding;
    // One cause is enough to say that a library stays mapped.
    const identity = rule === 'stale-reload' ? rule : JSON.stringify([key, location]);
    const earlier = kept.get(identity);
    const isGraver = earlier?.severity === 'info' || severity === 'error';
    if (!earlier || isGraver) kept.set(identity, finding);
  }
  return [...kept.values()];
}

/** A thread_local that does harm in one check only keeps the library mapped in another. */
function withoutEchoes(findings: Finding[]): Finding[] {
  const harmful = findings
    .filter(({ rule }) => rule === 'thread-context')
    .map(({ location }) => JSON.stringify(location));
  return findings.filter(
    ({ rule, location }) => rule !== 'stale-reload' || !harmful.includes(JSON.stringify(location)),
  );
}

export function mergeFindings(
  listed: Finding[],
  results: CheckResult[],
  runs: RunResult[] = [],
): Finding[] {
  const seen = [...runs, ...results].flatMap(({ findings }) => findings);
  return withoutEchoes(distinct([...listed, ...seen]));
}
