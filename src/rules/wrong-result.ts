import { wasRefused } from '../data/check';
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

/** Follows the output's name in a sentence. `wanted` words the value that it is held against. */
export function predicateOf(
  { tensor, expected, difference, unwritten }: RunOutput,
  wanted = (value: string) => `${value} is expected`,
): string | undefined {
  if (!tensor || !expected || !difference) return undefined;
  if (difference.in !== 'values') {
    return difference.in === 'type'
      ? `is ${tensor.type}, and ${wanted(expected.type)}.`
      : `has the shape ${formatShape(tensor.shape)}, and ${wanted(formatShape(expected.shape))}.`;
  }
  const { count, worst, tolerance } = difference;
  const isUnwritten = unwritten?.[worst] === 1;
  const value = isUnwritten ? 'never written' : formatElement(tensor, worst);
  const values = `${value}, and ${wanted(formatElement(expected, worst))}`;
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

function findingOf(
  run: RunResult,
  about: number | 'refused',
  message: string,
  location: Location,
): Finding {
  const { operator } = run;
  const key = `${wrongResult.id}:${operator}:${run.case ?? ''}:${about}`;
  return { rule: wrongResult.id, key, severity: 'error', message, location, related: [], operator };
}

/** For a run with expected outputs. They say that the inputs are valid, so to refuse those is a fault. */
export function judgeRefusal(
  run: RunResult,
  location: Location = { path: run.library },
): RunResult {
  if (run.status !== 'failed' || !wasRefused(run)) return run;
  const lead = run.case === undefined ? '' : `In "${run.case}", `;
  const message = `${lead}${run.operator} gives an error, and outputs are expected. ${run.reason ?? ''}`;
  return {
    ...run,
    reason: message,
    findings: [...run.findings, findingOf(run, 'refused', message, location)],
  };
}

/** A run whose outputs have been compared, with a finding for each that is wrong. */
export function judgeResult(run: RunResult, location: Location = { path: run.library }): RunResult {
  const { operator, outputs } = run;
  const lead = run.case === undefined ? 'Output' : `In "${run.case}", output`;
  const findings = outputs.flatMap((output, index): Finding[] => {
    const isUnmade = run.status === 'passed' && output.expected && !output.tensor;
    const predicate = isUnmade ? 'is no tensor, and one is expected.' : predicateOf(output);
    if (predicate === undefined) return [];
    const name = output.name.replace(/^output (?=\d+$)/, '');
    return [findingOf(run, index, `${lead} ${name} of ${operator} ${predicate}`, location)];
  });
  const [first] = findings;
  if (!first) return run;
  const failure = run.status === 'passed' && ({ status: 'failed', reason: first.message } as const);
  return { ...run, ...failure, findings: [...run.findings, ...findings] };
}
