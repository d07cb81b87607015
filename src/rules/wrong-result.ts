import type { Finding, Location } from '../data/finding';
import { withCommas } from '../data/numbers';
import type { RunOutput, RunResult } from '../data/run';
import { elementCount } from '../data/tensor';
import { positionOf } from '../tensors/elements';
import { formatElement, formatShape } from '../tensors/format';
import type { Rule } from './rule';

export const wrongResult: Rule = {
  id: 'wrong-result',
  summary: 'An output differs from the expected one.',
};

/** Follows the output's name in a sentence. */
function predicateOf({ tensor, expected, difference, unwritten }: RunOutput): string | undefined {
  if (!tensor || !expected || !difference) return undefined;
  if (difference.in !== 'values') {
    return difference.in === 'type'
      ? `is ${tensor.type}, and ${expected.type} is expected.`
      : `has the shape ${formatShape(tensor.shape)}, and ${formatShape(expected.shape)} is expected.`;
  }
  const { count, worst, tolerance } = difference;
  const isUnwritten = unwritten?.[worst] === 1;
  const value = isUnwritten ? 'never written' : formatElement(tensor, worst);
  const values = `${value}, and ${formatElement(expected, worst)} is expected`;
  const { relative, absolute } = tolerance;
  const within =
    relative + absolute > 0 && !isUnwritten
      ? ` The tolerance is ${relative} relative and ${absolute} absolute.`
      : '';
  if (tensor.shape.length === 0) return `is ${values}.${within}`;
  const share = `${withCommas(count)} of ${withCommas(elementCount(tensor.shape))} elements`;
  const place = formatShape(positionOf(tensor.shape, worst));
  const element = count === 1 ? `Element ${place}` : `The worst, element ${place},`;
  return `differs in ${share}. ${element} is ${values}.${within}`;
}

/** A run whose outputs have been compared, with a finding for each that is wrong. */
export function judgeResult(run: RunResult, location: Location = { path: run.library }): RunResult {
  const { operator, outputs } = run;
  const lead = run.case === undefined ? 'Output' : `In "${run.case}", output`;
  const findings = outputs.flatMap((output, index): Finding[] => {
    const isUnmade = run.status === 'passed' && output.expected && !output.tensor;
    const predicate = isUnmade ? 'is no tensor, and one is expected.' : predicateOf(output);
    if (predicate === undefined) return [];
    return [
      {
        rule: wrongResult.id,
        key: `${wrongResult.id}:${operator}:${run.case ?? ''}:${index}`,
        severity: 'error',
        message: `${lead} ${output.name.replace(/^output (?=\d+$)/, '')} of ${operator} ${predicate}`,
        location,
        related: [],
        operator,
      },
    ];
  });
  const [first] = findings;
  if (!first) return run;
  const failure = run.status === 'passed' && ({ status: 'failed', reason: first.message } as const);
  return { ...run, ...failure, findings: [...run.findings, ...findings] };
}
