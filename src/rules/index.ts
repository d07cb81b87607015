import type { Finding } from '../model/finding';
import type { RuleSettings } from '../model/settings';
import type { Rule, Verdict } from './rule';

export const rules: Rule[] = [];

/** Puts one kind of evidence to every rule that is on, at the severities that the user chose. */
export function judge(
  ask: (rule: Rule) => Verdict[] | undefined,
  settings: RuleSettings = {},
): Finding[] {
  return rules.flatMap((rule) => {
    const chosen = settings[rule.id];
    if (chosen === 'off') return [];
    return (ask(rule) ?? []).map((verdict) => ({
      rule: rule.id,
      ...verdict,
      severity: chosen ?? verdict.severity,
    }));
  });
}
