import { countOfElements } from '../data/kernel';
import type { KernelEvidence, StatePattern } from '../data/kernel';
import { quoted } from '../tensors/format';
import type { Rule } from './rule';
import { aboutKernel, elementName, outputName, tensorName } from './verdicts/about-kernel';
import type { KernelFault } from './verdicts/about-kernel';

const keepNothing =
  'Keep what a run needs in local variables, and not in the kernel or in a static.';
const shareNothing =
  'A session may be run from several threads. Use local variables, or hold a lock.';

const occasions: Record<StatePattern, string> = {
  'earlier-inputs': 'gives another result after a run on other inputs',
  'earlier-runs': 'gives another result each time it runs on the same inputs',
  unclear: 'does not always give the same result for the same inputs',
};

function faultOf(evidence: KernelEvidence): KernelFault | undefined {
  const { event, stage } = evidence;
  const state = { isBlameless: false, advice: keepNothing, there: 'The element is written' };
  const race = { ...state, about: 'race', isBlameless: true, advice: shareNothing };
  if (event.kind === 'touch' && event.isStale)
    return {
      ...state,
      about: 'stale-pointer',
      predicate: `${event.isWrite ? 'writes to' : 'reads'} ${tensorName(evidence, event.tensor)} of an earlier run, which has been freed.`,
      advice: "Get each tensor's data anew in every run.",
      there: 'The old pointer is used',
    };
  if (event.kind === 'later-refusal' && stage.check === 'race')
    return {
      ...race,
      predicate: `fails when a second thread runs it at the same time: ${quoted(event.text)}.`,
      there: 'The kernel is',
    };
  if (event.kind === 'later-refusal')
    return {
      ...state,
      about: 'later-refusal',
      predicate: `refuses inputs that it took in an earlier run: ${quoted(event.text)}.`,
      // A second session, or a second run, may be ruled out by design.
      isDoubtful: stage.doing === 'create',
      there: 'The kernel is',
    };
  if (event.kind === 'ending' && stage.check === 'race' && event.ending.by === 'signal')
    return {
      ...race,
      predicate: `crashes with ${event.ending.signal} when two threads run it at once.`,
      there: 'It crashes',
      output: event.output,
    };
  if (event.kind !== 'state' && event.kind !== 'race') return undefined;

  const [first, second] = event.values.map((value) =>
    typeof value === 'string' ? quoted(value) : String(value),
  );
  const isCount = event.element === countOfElements;
  const element = isCount
    ? 'the number of elements'
    : elementName(evidence, { role: 'output', index: event.output }, event.element);
  const change = `${element} of ${outputName(evidence, event.output)} was ${first}, and then ${second}.`;
  const there = isCount ? 'The output is made' : state.there;
  if (event.kind === 'race')
    return {
      ...race,
      there,
      predicate: `gives another result when a second thread runs it at the same time: ${change}`,
    };
  const isDoubtful = event.pattern === 'unclear';
  return {
    ...state,
    about: 'state',
    there,
    predicate: `${occasions[event.pattern]}: ${change}${isDoubtful ? ' That is no fault if it is random by design.' : ''}`,
    isDoubtful,
  };
}

export const kernelState: Rule = {
  id: 'kernel-state',
  summary: 'A result depends on an earlier run, or on a run at the same time.',
  kernel(evidence) {
    const fault = faultOf(evidence);
    return fault ? [aboutKernel(evidence, fault)] : [];
  },
};
