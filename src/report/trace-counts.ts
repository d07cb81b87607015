import type { Trace } from '../data/trace';
import { countOf } from './outline';

/** "0 findings and 1 part skipped" */
export function traceCounts({ findings, skipped = [] }: Trace): string {
  const unchecked = skipped.length > 0 ? ` and ${countOf(skipped.length, 'part')} skipped` : '';
  return `${countOf(findings.length, 'finding')}${unchecked}`;
}
