// Notices the C++ API being used before the program has given it its pointer to the C API.
import type { MissingSetUp } from '../../../data/source-facts';
import { manualInit } from '../../apis/onnxruntime-set-up';
import { apiNamespace, entryPoint } from '../../apis/onnxruntime-spelling';
import { traitsOf } from '../../apis/queries';
import { startsEmpty } from '../../lookup/env-members';
import { remembered } from '../../lookup/program';
import { resolveType, type Type } from '../../lookup/types';
import { startsProgram, type TypeName, type Unit, type Variable } from '../../syntax/syntax';
import { locate, type Span } from '../../syntax/text';
import { type Event, goTogether, placeOf } from '../events';
import { type Call, eventAt, type Run } from '../run';
import {
  callsUnseenSetUp,
  codeOf,
  codeOfAnyCaller,
  codeSinceStart,
  isOfGlobal,
  type Passage,
} from './earlier-code';

const definesMacro = new RegExp(`#\\s*define\\s+${manualInit.macro}\\b`);
const callsInit = new RegExp(`\\b${manualInit.call}\\b`);

/** The macro often comes from the build. The call shows it too, as it does not exist otherwise. */
export const lacksApiAtStart = remembered((program, unit: Unit) => {
  const visible = program.visibleUnits(unit);
  const shows = (word: string, pattern: RegExp) =>
    program.unitsMentioning(word).some((each) => {
      const at = visible.includes(each) ? each.code.search(pattern) : -1;
      return at >= 0 && each.guardAt(at).every(([, value]) => !value);
    });
  return (
    (shows(manualInit.macro, definesMacro) || shows(manualInit.call, callsInit)) &&
    program.everywhere('functions', manualInit.call).length === 0
  );
});

export function lacksApi(run: Run): boolean {
  return !!run.setUp.beforeApi && lacksApiAtStart(run.program, run.root.unit);
}

export function isApiUser({ name, qualifiers }: Pick<TypeName, 'name' | 'qualifiers'>): boolean {
  return manualInit.users.has(name) && qualifiers.includes(apiNamespace);
}

export function noteApiCall(run: Run, { name, expression: { callee, span } }: Call): void {
  if (callee.kind !== 'name') return;
  if (isApiUser(callee)) noteApiUse(run, name, span);
  if (name !== manualInit.call) return;
  // Code that goes on to make the call did not count on its caller's.
  const init = eventAt(run, span);
  for (const { name: user, at } of run.setUp.beforeApi ?? []) {
    if (at.step !== init.step || !goTogether(at, init)) continue;
    if (!mayInitialise(run, codeOfAnyCaller(run.program, at, [name])))
      report(run, at, { name: user, otherAt: locate(span), dependsOnCaller: true });
  }
  run.setUp.beforeApi = undefined;
}

export function noteApiUse(run: Run, name: string, span: Span): void {
  if (!lacksApi(run)) return;
  const { program, root, setUp } = run;
  const at = eventAt(run, span);
  if (!startsProgram(root) && root.name !== entryPoint.name && !isOfGlobal(program, at)) {
    setUp.beforeApi?.push({ name, at });
  } else if (!mayInitialise(run, codeSinceStart(program, at, [manualInit.call]))) {
    report(run, at, { name });
  }
}

/** Even an empty wrapper calls the C API to release what it holds. */
export function noteEmptyWrapperEnd(run: Run, variable: Variable, type: Type): void {
  const { program, root, setUp } = run;
  const isWrapper = type.holding === 'value' && !!traitsOf(type.kind).className;
  if (!isWrapper || !startsProgram(root) || !startsEmpty(variable) || !lacksApi(run)) return;
  const { end } = root.body;
  const left = setUp.returnedAt ?? { ...root.body, start: end - 1 };
  const trail = [{ span: left, definition: root }];
  if (mayInitialise(run, codeSinceStart(program, { trail }, [manualInit.call]))) return;
  report(run, eventAt(run, variable.span), {
    fault: 'ends-before-api',
    name: variable.name,
    otherAt: setUp.returnedAt && locate(left),
  });
}

export function noteEmptyGlobalsEnd(run: Run): void {
  if (!startsProgram(run.root) || !lacksApi(run)) return;
  for (const global of run.root.unit.globals.filter(({ guard }) => run.path.holds(guard)))
    noteEmptyWrapperEnd(run, global, resolveType(run.program, global.type, global));
}

function mayInitialise({ program }: Run, earlier: Passage[]): boolean {
  return earlier.some((each) => callsInit.test(codeOf(each))) || callsUnseenSetUp(program, earlier);
}

function report(run: Run, at: Event, details: Partial<MissingSetUp>): void {
  // The first use crashes, so no other is reached.
  run.setUp.beforeApi = undefined;
  if (run.sightings.some(({ fact }) => 'fault' in fact && fact.fault === 'used-before-api')) return;
  run.sightings.push({
    trail: at.trail,
    fact: {
      kind: 'missing-set-up',
      fault: 'used-before-api',
      location: placeOf(at),
      fixes: [],
      ...details,
    },
  });
}
