// Puts evidence to the rules. Findings have the rules' own severities: policy.ts comes after.
import path from 'node:path';
import type { Finding, LibraryFault } from '../data/finding';
import type { Library } from '../data/library';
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

function faultsOf({ id }: Rule, evidence: LibraryEvidence): LibraryFault[] {
  const faults = profileOf(evidence.library.kind)?.rules?.[id]?.(evidence) ?? [];
  // Overloads often share a fault.
  const distinct = new Map(faults.map((fault) => [fault.about, fault]));
  return [...distinct.values()].slice(0, mostFaultsOfRule);
}

function verdictOf(fault: LibraryFault, evidence: LibraryEvidence): Verdict {
  const { about, severity, predicate, quotesOutput, location, related = [] } = fault;
  return {
    ...aboutLibrary(evidence, about, severity, predicate),
    ...(location && path.isAbsolute(location.path) && { location }),
    related: related.filter((each) => path.isAbsolute(each.location.path)),
    ...(quotesOutput && { output: evidence.library.output }),
  };
}

export const judgeTogether = (libraries: Library[]) => judge((rule) => rule.libraries?.(libraries));

export function judgeLibrary(evidence: LibraryEvidence): Finding[] {
  const { sanitized = [], ending } = evidence.load ?? {};
  const faults = new Map(rules.map((rule) => [rule, faultsOf(rule, evidence)]));
  const findings = judge((rule) => [
    ...(rule.library?.(evidence) ?? []),
    ...(faults.get(rule) ?? []).map((fault) => verdictOf(fault, evidence)),
  ]);
  const hasCause = [...faults.values()].flat().some(({ explainsEnding }) => explainsEnding);
  // A sanitizer that ends the process has said more than its exit status can.
  const isExplained = ({ key }: Finding) =>
    (hasCause || sanitized.some(endsProcess)) &&
    (ending?.by === 'exit' || ending?.by === 'signal') &&
    key.startsWith(`plugin-crash:${ending.by}:`);
  return [
    ...judgeStepReports(sanitized, evidence.library.path),
    ...findings.filter((finding) => !isExplained(finding)),
  ];
}
