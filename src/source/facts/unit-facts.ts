import type { SourceFact } from '../../data/source-facts';
import { entryFacts } from '../checks/entry-points';
import { memberOrderFacts } from '../checks/member-order';
import { namespaceFacts } from '../checks/namespaces';
import { pluginHookFacts } from '../checks/plugin-hooks';
import { threadStateFacts } from '../checks/thread-state';
import type { Program } from '../lookup/program';
import type { Unit } from '../syntax/syntax';
import { mergePlaces, type TracedFact } from './distinct-facts';
import { lifetimeFacts } from './lifetime-facts';
import { loanFacts } from './loan-facts';

const checks = [memberOrderFacts, pluginHookFacts, threadStateFacts, entryFacts, namespaceFacts];

/** What one file's code shows. Some of it may lie in the files that it calls into. */
export function unitFacts(program: Program, unit: Unit): TracedFact[] {
  // Any change to an included file may bear on this one.
  program.visibleUnits(unit);
  const declared = checks.flatMap((check): SourceFact[] => check(program, unit));
  return mergePlaces([
    ...lifetimeFacts(program, unit),
    ...loanFacts(program, unit),
    ...declared.map((fact) => ({ fact, deeper: [] })),
  ]);
}
