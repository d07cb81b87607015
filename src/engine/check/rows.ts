// The rows of a check: one for each case, and one for each operator that has none.
import { hasAlarm, wasRun } from '../../data/check';
import { firstSentence } from '../../data/finding';
import type { Operator } from '../../data/operator';
import type { RunResult } from '../../data/run';
import type { MadeRun } from './planned-runs';

function withRemark(row: RunResult, remark: string): RunResult {
  return { ...row, reason: [row.reason, remark].filter(Boolean).join(' ') };
}

/** "Passed" alone would hide that something was seen. */
function withHint(row: RunResult): RunResult {
  const [hint] = row.findings;
  if (row.status !== 'passed' || !hint) return row;
  const isElsewhere = !row.isSuspect && hint.rule !== 'attribute-mismatch';
  const lead = isElsewhere ? 'Hint, on other inputs' : 'Hint';
  return withRemark(row, `${lead}: ${firstSentence(hint).replace(`${row.operator} `, 'it ')}`);
}

/** The run that tells most stands for all. */
function rowOf(results: RunResult[]): RunResult[] {
  const lead =
    results.find(hasAlarm) ??
    results.find(wasRun) ??
    results.find(({ status }) => status !== 'skipped') ??
    results[0];
  if (!lead) return [];
  const others = results.filter((result) => result !== lead);
  const row = { ...lead, findings: [lead, ...others].flatMap(({ findings }) => findings) };
  const idle = others.filter((result) => result.inputsFrom === 'model' && !wasRun(result));
  if (!idle[0] || !wasRun(lead)) return [row];
  const nodes = idle.length === 1 ? '1 node' : `${idle.length} nodes`;
  return [withRemark(row, `It did not run as ${nodes} of the model. ${idle[0].reason ?? ''}`)];
}

/** In the order of the listing. */
export function rowsOf(runs: MadeRun[], operators: Operator[]): RunResult[] {
  const byOperator = new Map(operators.map((operator) => [operator, [] as RunResult[]]));
  for (const { operator, result } of runs) byOperator.get(operator)?.push(result);
  const isMadeUp = ({ inputsFrom }: RunResult) => inputsFrom === 'guess' || inputsFrom === 'model';
  return [...byOperator.values()]
    .flatMap((results) => (results.some(isMadeUp) ? rowOf(results) : results))
    .map(withHint);
}
