// The last step before findings are shown. Nothing else knows of severities that the user chose, or
// of ignore comments, so neither can change what was seen or how it was judged.
import type { Finding, IgnoreComment } from '../data/finding';
import type { RuleSettings } from '../data/settings';
import type { Trace } from '../data/trace';

/** What the user has asked for, by the file that a finding is in. */
export interface Policy {
  rulesFor(path: string): RuleSettings;
  ignoreCommentsIn(path: string): IgnoreComment[];
}

/** Whether a finding is one to show, unless the user has silenced it. */
export function isOffered({ rule, location, isOptIn }: Finding, policy: Policy): boolean {
  return !isOptIn || (policy.rulesFor(location.path)[rule] ?? 'off') !== 'off';
}

/** The finding as the user wants it, or nothing if the user has silenced it. */
export function underPolicy(finding: Finding, policy: Policy): Finding | undefined {
  const { rule, location } = finding;
  const severity = policy.rulesFor(location.path)[rule] ?? finding.severity;
  if (severity === 'off' || !isOffered(finding, policy)) return undefined;
  const { line } = location;
  const isIgnored =
    line !== undefined &&
    policy
      .ignoreCommentsIn(location.path)
      .some((each) => each.rules.includes(rule) && each.firstLine <= line && line <= each.lastLine);
  if (isIgnored) return undefined;
  const isAsFound = severity === finding.severity && !finding.isOptIn;
  return isAsFound ? finding : { ...finding, severity, isOptIn: undefined };
}

export function applyPolicy(findings: Finding[], policy: Policy): Finding[] {
  return findings.flatMap((finding) => underPolicy(finding, policy) ?? []);
}

/** A trace's marks count its findings, so they are counted again. */
export function applyPolicyToTrace(trace: Trace, policy: Policy): Trace {
  const findings: Finding[] = [];
  const marks: Trace['timeline']['marks'] = [];
  for (const [index, own] of trace.findings.entries()) {
    const shown = underPolicy(own, policy);
    if (!shown) continue;
    for (const mark of trace.timeline.marks.filter(({ finding }) => finding === index))
      marks.push({ ...mark, finding: findings.length });
    findings.push(shown);
  }
  return { ...trace, findings, timeline: { ...trace.timeline, marks } };
}
