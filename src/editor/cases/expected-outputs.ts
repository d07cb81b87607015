// A run's outputs as the `expect` of its case.
import path from 'node:path';
import { casesFileEnding } from '../../data/case';
import type { Case } from '../../data/case';
import type { RunResult } from '../../data/run';
import { elementCount } from '../../data/tensor';
import type { Tensor } from '../../data/tensor';
import { refOf } from './case-ref';
import { bytesOf } from './case-results';

/** More than this would bury the other cases of the file. */
const mostInline = { elements: 256, bytes: 4_096 };

export function whyNotAccepted({ outputs, status }: RunResult): string | undefined {
  if (!outputs.some(({ tensor }) => tensor))
    return status === 'skipped' ? 'The case was not run.' : 'The run gave no output.';
  const index = outputs.findIndex(({ unwritten }) => unwritten?.includes(1));
  if (index < 0) return undefined;
  return `Output ${index} has unwritten elements, which hold no value to expect. Mend the kernel first.`;
}

export const needsFile = (tensor: Tensor) =>
  elementCount(tensor.shape) > mostInline.elements || bytesOf(tensor) > mostInline.bytes;

/**
 * Where a large output goes, from the case's folder. `isFree` tells whether a path is free to write:
 * names that differ only in punctuation or case must not come to share a file.
 */
export function expectedFile(
  given: Case,
  index: number,
  isFree: (file: string) => boolean,
): string {
  const safe = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60);
  const folder = `${safe(path.basename(refOf(given).file, casesFileEnding))}-expected`;
  const stem = `${safe(given.name.toLowerCase())}-output-${index}`.replace(/^-+/, '');
  for (let number = 1; ; number++) {
    const file = `${folder}/${stem}${number > 1 ? `-${number}` : ''}.npy`;
    if (isFree(file)) return file;
  }
}
