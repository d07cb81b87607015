import path from 'node:path';
import { readFileSync } from 'node:fs';
import { opvet } from './cli';
import { scratchFolder } from './scratch';

/** Runs `opvet trace`, and gives its report beside what the program printed. */
export function trace(command, { flags = [], ...options } = {}) {
  const output = path.join(scratchFolder(), 'report.json');
  const { status, stdout, stderr } = opvet(
    ['trace', '--format', 'json', '--output', output, ...flags, '--', ...command],
    options,
  );
  if (status === 2) throw new Error(stderr);
  return { exit: status, stdout, stderr, ...JSON.parse(readFileSync(output, 'utf8')) };
}
