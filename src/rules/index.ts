import type { Finding } from '../model/finding';
import type { RuleSettings } from '../model/settings';
import { abiMismatch } from './abi-mismatch';
import { badFile } from './bad-file';
import { entryPoint } from './entry-point';
import { invalidRegistration } from './invalid-registration';
import { missingDependency } from './missing-dependency';
import { pluginCrash } from './plugin-crash';
import { staleReload } from './stale-reload';
import { undefinedSymbol } from './undefined-symbol';
import type { Rule, Verdict } from './rule';

export const rules: Rule[] = [
  pluginCrash,
  badFile,
  entryPoint,
  missingDependency,
  undefinedSymbol,
  abiMismatch,
  invalidRegistration,
  staleReload,
];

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
