// Fixes for what a run finds. Each is offered only when every use of what it touches is accounted for.
import type { Fix } from '../../../data/finding';
import type { Run } from '../run';
import type { Instance } from '../values';
import { letRuntimeOwn } from './let-runtime-own';
import { makeStatic } from './make-static';
import { moveEnding } from './move-ending';

/** For what ended too soon. The run must be over, so that all that needed it is known. */
export function fixesFor(run: Run, needed: Instance): Fix[] {
  const { ended } = needed;
  if (ended?.how === 'scope') return makeStatic(run.program, needed, ended);
  if (ended?.how !== 'call') return [];
  const moves = moveEnding(run, needed, ended);
  return needed.kind === 'library'
    ? [...moves, ...letRuntimeOwn(run.program, needed, ended)]
    : moves;
}
