import type { SelfTestStep } from '../data/report';
import { plainLine } from './plain';

export function selfTestLines(steps: SelfTestStep[]): string[] {
  const width = Math.max(...steps.map(({ name }) => name.length));
  return steps.map(
    ({ name, status, detail }) =>
      `${status.padEnd(7)}  ${name.padEnd(width)}  ${plainLine(detail)}`,
  );
}
