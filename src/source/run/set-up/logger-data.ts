// Notices that what the Env's logger is given on each call is gone while the Env still logs.
import { type Cell, read, target } from '../cells';
import { type Event, goTogether, placeOf } from '../events';
import type { Run } from '../run';
import { asInstance, type Env, type Instance, type Value } from '../values';

/** A variable, or an object that a pointer owns or is `this`. */
export type LoggerData = { cell: Cell } | { object: Instance };

export function loggerDataOf(run: Run, logger: Cell, argument: Cell): LoggerData | undefined {
  if (ignoresData(run, read(logger))) return undefined;
  const pointer = read(argument);
  if (pointer.kind === 'address' && pointer.cell.type.holding === 'value') {
    run.setUp.loggerCells.set(pointer.cell, undefined);
    return { cell: pointer.cell };
  }
  const object = asInstance(target(argument));
  return object && { object };
}

function ignoresData({ program }: Run, logger: Value): boolean {
  const code =
    logger.kind === 'lambda' ? [logger.code] : program.everywhere('functions', logger.key);
  return (
    code.length > 0 && code.every(({ parameters, words }) => !words.has(parameters[0]?.name ?? ''))
  );
}

/** The first create's logger stays until the last reference is released. */
function firstOf(env: Env): Env {
  return env.earlier[0] ? firstOf(env.earlier[0]) : env;
}

/** `usedAt` is absent for an Env that outlives the run's function. */
export function checkLoggerData(run: Run, env: Env, usedAt?: Event): void {
  const first = firstOf(env);
  const { loggerData: data, created } = first;
  if (!data || env.ended || run.exiting) return;
  const gone = 'cell' in data ? run.setUp.loggerCells.get(data.cell) : data.object.ended;
  if (!gone || ![created, env.created, usedAt ?? gone].every((each) => goTogether(gone, each)))
    return;
  if (!goTogether(created, env.created) || (usedAt && usedAt.step !== gone.step)) return;
  run.sightings.push({
    trail: created.trail,
    fact: {
      kind: 'dead-logger-data',
      location: placeOf(created),
      name: 'cell' in data ? data.cell.variable?.name : undefined,
      endedAt: placeOf(gone),
      usedAt: usedAt && placeOf(usedAt),
      isShared: env !== first,
      fixes: [],
    },
  });
}
