// Which program runs the probe, and what that costs.
import type { SelfTestStep } from '../../data/report';
import { howToGetNode } from '../probe/node/choice';
import type { ChosenNode } from '../probe/node/choice';
import { olderGlibcOf } from '../probe/node/start-up-libraries';

export function nodeStep({ path, isEditor, isInsteadOfNamed, account }: ChosenNode): SelfTestStep {
  const name = 'node';
  if (!isEditor || process.platform !== 'linux')
    return { name, status: isInsteadOfNamed ? 'failed' : 'passed', detail: account };
  const glibc = olderGlibcOf(path);
  const cost = glibc
    ? `That runs on ${glibc}, so most libraries that are built here cannot load in it.`
    : "That cannot check for leaks, or load a sanitized library or one whose dependencies clash with the editor's.";
  return {
    name,
    status: glibc !== undefined || isInsteadOfNamed ? 'failed' : 'skipped',
    detail: `${account} ${cost} ${howToGetNode()}`,
  };
}
