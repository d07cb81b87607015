import type { Finding } from '../../data/finding';
import type { Inputs } from '../../data/run';
import { describeTensor } from '../../tensors/format';
import { list } from '../verdicts/about-run';

/** A race and a write to an input are faults at any rank. */
export const mayComeFromRank = ({ key }: Finding) => !/:(race|changes:input-\d+)$/.test(key);

/** A fault on one guess, of an operator that ran well on `inputs` of a higher rank. */
export function excusedBy(finding: Finding, inputs: Inputs): Finding {
  if (finding.severity === 'info') return finding;
  const tensors = list(inputs.flatMap((input) => (input ? describeTensor(input) : [])));
  const excuse = `It runs well on ${tensors}, so it may only need that rank. Write a case with real inputs.`;
  const message = finding.message.replace(/(?= To repeat it: )|$/, ` ${excuse}`);
  return { ...finding, severity: 'info', message };
}
