// Puts evidence to the rules. Findings have the rules' own severities: policy.ts comes after.
import type { Finding } from '../data/finding';
import type { LibraryEvidence } from '../data/library-evidence';
import { profileOf } from '../runtimes/identify';
import { rules } from '.';
import type { Rule, Verdict } from './rule';
import { endsProcess, judgeStepReports } from './sanitizer';
import { aboutLibrary } from './verdicts/about-library';

const mostFaultsOfRule = 50;

export function judge(ask: (rule: Rule) => Verdict[] | undefined): Finding[] {
  return rules.flatMap((rule) =>
    (ask(rule) ?? []).map(({ about, ...verdict }) => ({
      rule: rule.id,
      key: `${rule.id}:${about}`,
      ...verdict,
    })),
  );
}

function runtimeVerdicts({ id }: Rule, evidence: LibraryEvidence): Verdict[] {
  const faults = profileOf(evidence.library.kind)?.rules?.[id]?.(evidence) ?? [];
  // Overloads often share a fault.
  const distinct = new Map(faults.map((fault) => [fault.about, fault]));
  return [...distinct.values()]
    .slice(0, mostFaultsOfRule)
    .map(({ about, severity, predicate, quotesOutput }) => ({
      ...aboutLibrary(evidence, about, severity, predicate),
      ...(quotesOutput && { output: evidence.library.output }),
    }));
}

export function judgeLibrary(evidence: LibraryEvidence): Finding[] {
  const { sanitized = [], ending } = evidence.load ?? {};
  const findings = judge((rule) => [
    ...(rule.library?.(evidence) ?? []),
    ...runtimeVerdicts(rule, evidence),
  ]);
  // A sanitizer that ends the process has said more than its exit status can.
  const isExplained = ({ key }: Finding) =>
    sanitized.some(endsProcess) &&
    (ending?.by === 'exit' || ending?.by === 'signal') &&
    key.startsWith(`plugin-crash:${ending.by}:`);
  return [
    ...judgeStepReports(sanitized, evidence.library.path),
    ...findings.filter((finding) => !isExplained(finding)),
  ];
}
