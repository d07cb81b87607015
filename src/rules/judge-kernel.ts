// The findings of one operator's or model's runs: the worst first, and each fault once.
import { severities } from '../data/finding';
import type { Finding } from '../data/finding';
import type { Circumstances, KernelEvidence } from '../data/kernel';
import type { SanitizerReport } from '../data/sanitizer';
import { judge } from './judge';
import { sanitizerFinding } from './sanitizer';
import { closingOf, isMadeUp } from './verdicts/about-kernel';

type Reported = Circumstances & { report: SanitizerReport };

function judgeReport(reported: Reported): Finding {
  const { report, library, subject, isModel } = reported;
  const finding = sanitizerFinding(report, {
    file: library,
    doing: `running ${subject}`,
    isInKernel: true,
    ...(isMadeUp(reported) && { madeUp: 'inputs' }),
    closing: (severity, advice) => closingOf(reported, severity, advice),
  });
  return { ...finding, ...(!isModel && { operator: subject }) };
}

/** Of two sightings of one fault, a write says more than a read. */
const isWrite = ({ event }: KernelEvidence) => event.kind === 'touch' && event.isWrite;

export function judgeKernel(evidence: KernelEvidence[], reports: Reported[]): Finding[] {
  const findings = [
    ...evidence
      .toSorted((first, second) => Number(isWrite(second)) - Number(isWrite(first)))
      .flatMap((each) => judge((rule) => rule.kernel?.(each))),
    ...reports.map(judgeReport),
  ].sort(
    (first, second) => severities.indexOf(first.severity) - severities.indexOf(second.severity),
  );

  // A crash or a report on another line is another fault. One tensor's fault may show on several.
  const identityOf = ({ rule, key, location }: Finding) =>
    rule === 'plugin-crash' || key.includes(':sanitizer:') ? JSON.stringify([key, location]) : key;
  const seen = new Set<string>();
  return findings.filter(
    (finding) => !seen.has(identityOf(finding)) && seen.add(identityOf(finding)),
  );
}
