import type { MemberOrder, Outlived } from '../../data/source-facts';
import type { Rule, Verdict } from '../rule';
import { aboutFact, aboutOutlived, nouns } from '../verdicts/about-source';
import { inRun } from './in-run';

function endedTooSoon(fact: Outlived): Verdict {
  const [noun, dependent] = [nouns[fact.resource], nouns[fact.dependent]];
  if (fact.uncertain) {
    return aboutOutlived(
      fact,
      'info',
      `Keep both in one object with the ${noun} first, or release the ${dependent} before exit.`,
    );
  }
  const remedy =
    fact.ending === 'call'
      ? `Release the ${dependent} first.`
      : fact.outcome === 'destroyed' && fact.name
        ? `Declare the ${noun} before the ${dependent}.`
        : `Make the ${noun} static, or a member declared before the ${dependent}.`;
  if (fact.outcome === 'destroyed')
    return aboutOutlived(fact, 'warning', `Its teardown can crash. ${remedy}`);
  const harm =
    fact.resource === 'env'
      ? 'Running it crashes, unless another Env is still alive.'
      : 'Using it crashes.';
  return aboutOutlived(fact, 'error', `${harm} ${remedy}`);
}

function misordered(fact: MemberOrder): Verdict {
  const { className, dependent, dependentName, neededName, inBase } = fact;
  const needed = `${dependent === 'session' ? 'Env' : 'session'} '${neededName}'`;
  const user = `${dependent} ${fact.isNested ? 'in ' : ''}'${dependentName}'`;
  const reason = inBase
    ? `a base class outlives the members of a derived one. Move '${neededName}' into the base class, before '${dependentName}'`
    : `members die in reverse order. Declare '${neededName}' first`;
  const message = `In ${className}, the ${needed} is destroyed before the ${user} that needs it, because ${reason}.`;
  return aboutFact(fact, 'warning', message, [
    [`The ${inBase ? user : needed} is declared here`, fact.otherAt],
  ]);
}

export const envLifetime: Rule = {
  id: 'env-lifetime',
  summary: 'A session outlives its Env, or the Env is released once too often.',
  run: inRun,
  source(fact) {
    switch (fact.kind) {
      case 'outlived':
        return fact.resource === 'env' || fact.resource === 'session' ? [endedTooSoon(fact)] : [];
      case 'member-order':
        return [misordered(fact)];
      case 'extra-release': {
        const message =
          'The Env is released more often than it was created, which aborts or leaves a wrong reference count for the next Env. Release it once for each create.';
        return [
          aboutFact(fact, 'error', message, [['The Env is first released here', fact.releasedAt]]),
        ];
      }
      case 'late-unregister': {
        const message =
          "A provider library is unregistered while statics are being destroyed, when the runtime's own may be gone. Unregister it before main returns.";
        return [aboutFact(fact, 'info', message)];
      }
      default:
        return [];
    }
  },
};
