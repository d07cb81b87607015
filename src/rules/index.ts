import type { Finding } from '../data/finding';
import type { RuleSettings } from '../data/settings';
import { abiMismatch } from './abi-mismatch';
import { apiVersion } from './api-version';
import { badFile } from './bad-file';
import { doubleEnv } from './double-env';
import { entryPoint } from './entry-point';
import { envLifetime } from './env-lifetime';
import { growingLeak } from './growing-leak';
import { invalidRegistration } from './invalid-registration';
import { missingDependency } from './missing-dependency';
import { opLifetime } from './op-lifetime';
import { pluginCrash } from './plugin-crash';
import { signatureMismatch } from './signature-mismatch';
import { staleReload } from './stale-reload';
import { threadContext } from './thread-context';
import { undefinedSymbol } from './undefined-symbol';
import { unregisteredOperator } from './unregistered-operator';
import { unsafeUnload } from './unsafe-unload';
import { unusedRuntime } from './unused-runtime';
import type { Rule, Verdict } from './rule';

export const rules: Rule[] = [
  doubleEnv,
  unsafeUnload,
  envLifetime,
  opLifetime,
  threadContext,
  pluginCrash,
  badFile,
  entryPoint,
  missingDependency,
  undefinedSymbol,
  abiMismatch,
  apiVersion,
  invalidRegistration,
  unregisteredOperator,
  signatureMismatch,
  staleReload,
  growingLeak,
  unusedRuntime,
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
