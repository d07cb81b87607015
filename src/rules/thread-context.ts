import type { ThreadState } from '../model/source-facts';
import type { Rule } from './rule';
import { threadContextInRun } from './run/thread-context';
import { aboutFact } from './source-verdicts';

const reasons: Record<ThreadState['needs'], string> = {
  runtime: 'it owns objects of the runtime, whose Env may be gone by then',
  device: 'it releases device handles, whose provider may be gone by then',
  owner: 'its destructor reaches through a pointer to an object that may be gone by then',
};

export const threadContext: Rule = {
  id: 'thread-context',
  summary: 'Per-thread state outlives its provider.',
  run: threadContextInRun,
  source(fact) {
    if (fact.kind !== 'thread-state') return [];
    const message = `'${fact.name}' is destroyed only when its thread ends, and ${reasons[fact.needs]}. Let the owner hold the per-thread state, and keep at most a weak reference in the thread.`;
    // A plugin is unloaded with its last session, which the host's threads routinely outlive.
    return [
      aboutFact(fact, fact.inPlugin ? 'warning' : 'info', message, [
        ['The destructor is here', fact.destructorAt],
      ]),
    ];
  },
};
