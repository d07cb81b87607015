// What a command was given, and could not read.
import { InputError } from '../../data/input-error';
import { skipLine } from '../../data/report';
import type { SkippedFile } from '../../data/report';

/** By path, and once each. */
export function inOrder(skipped: SkippedFile[]): SkippedFile[] {
  const byPath = new Map(skipped.map((each) => [each.path, each]));
  return [...byPath.values()].sort((first, second) => (first.path < second.path ? -1 : 1));
}

export function nothingToCheck(lack: string, skipped: SkippedFile[]): InputError {
  return new InputError([lack, ...inOrder(skipped).map(skipLine)].join('\n'));
}
