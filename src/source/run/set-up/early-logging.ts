// Notices calls that write to the Env's logger before there is an Env.
import { envCreation, loggingCalls } from '../../apis/onnxruntime-set-up';
import { startsProgram } from '../../syntax/syntax';
import { locate } from '../../syntax/text';
import { type Cell, read, target } from '../cells';
import { type Event, goTogether, placeOf, siteApart } from '../events';
import { type Call, envsOf, eventAt, type Run } from '../run';
import type { Env } from '../values';
import {
  callsUnseenSetUp,
  codeOf,
  codeOfAnyCaller,
  codeOnTheWay,
  codeSinceStart,
  isOfGlobal,
} from './earlier-code';

export function noteLogging(run: Run, call: Call, object: Cell | undefined): void {
  const row = loggingCalls.get(call.name);
  if (!row || envsOf(run).length > 0) return;
  const at = eventAt(run, call.expression.span);
  const options = call.arguments.length > 2 ? call.arguments[0] : object;
  const logs =
    row.repeatedKeyAt === undefined ||
    repeatsKey(run, options, call.arguments.at(row.repeatedKeyAt), at);
  if (logs) run.setUp.beforeEnv.push({ name: call.name, at });
}

function repeatsKey(
  run: Run,
  options: Cell | undefined,
  key: Cell | undefined,
  at: Event,
): boolean {
  const value = key && read(key);
  const isKnown = value?.kind === 'constant' || (value?.kind === 'unknown' && value.symbolic);
  if (!options || !isKnown) return false;
  const entry = `${target(options).key} ${value.key}`;
  const earlier = run.setUp.keys.get(entry);
  run.setUp.keys.set(entry, at);
  return !!earlier && goTogether(earlier, at);
}

/** Code that goes on to create an Env did not count on another's. */
export function reportEarlyLogging(run: Run, env: Env): void {
  const { program, root, setUp } = run;
  for (const { name, at } of setUp.beforeEnv.splice(0)) {
    if (at.step !== env.created.step || !goTogether(at, env.created)) continue;
    if (mayHaveEnv(run, at, env) || callsUnseenSetUp(program, codeOnTheWay(program, at))) continue;
    run.sightings.push({
      trail: at.trail,
      fact: {
        kind: 'missing-set-up',
        fault: 'logs-before-env',
        name,
        location: placeOf(at),
        otherAt: locate(siteApart(env.created, at).span),
        dependsOnCaller: !startsProgram(root),
        fixes: [],
      },
    });
  }
}

function mayHaveEnv({ program, root }: Run, at: Event, { created }: Env): boolean {
  // A run builds a global only when it meets its name.
  if (isOfGlobal(program, created)) return true;
  const { words, pattern } = envCreation;
  const earlier = (startsProgram(root) ? codeSinceStart : codeOfAnyCaller)(program, at, words);
  return earlier.some((each) => pattern.test(codeOf(each)));
}
