// Tells whether the runs that start in a file could show anything. If not, none is made.
import { permanentRegistry } from '../apis/mxnet';
import { lendingWords } from '../apis/onnxruntime-loans';
import { apiNamespace, releasePrefix } from '../apis/onnxruntime-spelling';
import {
  hasAny,
  registryWords,
  runStartingClasses,
  runtimeAcquires,
  runtimeClasses,
  runtimeHandles,
  runtimeReleases,
  tyingMethods,
} from '../apis/queries';
import { libraryCloses, libraryOpens, registeringCall, registeringSymbol } from '../apis/system';
import type { Program } from '../lookup/program';
import { reachedFrom, type Wording } from '../lookup/reach';
import { wordsIn } from '../read/mask';
import { lacksApiAtStart } from '../run/set-up/manual-init';
import { exitFunctionsOf } from '../run/statics';
import type { FunctionDefinition, Unit } from '../syntax/syntax';

const smartPointer = /_ptr$|Ptr$|Pointer$|^(optional|make_\w+|reset)$/;
const call = /\b\w+(?=[\s)]*[(<])/g;

/** Something that a definition may say. */
type Mark = (wording: Wording, program: Program) => boolean;

const opens: Mark = ({ words }) => hasAny(words, libraryOpens);
const closes: Mark = ({ words }) =>
  hasAny(words, libraryCloses) || [...words].some((word) => smartPointer.test(word));
const ties: Mark = ({ words }) => hasAny(words, tyingMethods);
const namesRegistry: Mark = ({ words }) => hasAny(words, registryWords);

/** What runs must come to, for each kind of fault. A library that registers nothing may be closed at any time. */
const faults: Mark[][] = [
  [namesRuntimeLifetime],
  [ties, namesRegistry],
  [opens, closes, namesRegistry],
  [opens, closes, namesRegistration],
];
const marks = new Set(faults.flat());

/** Whether runs through some functions, and on to the end of the process, could show a fault or a gap. */
export function isWorthRunning(
  program: Program,
  unit: Unit,
  starts: FunctionDefinition[],
): boolean {
  if (lacksApiAtStart(program, unit) || mayHaveUnreachedCode(program, unit)) return true;
  const missing = new Set(marks);
  for (const wording of reachedFrom(program, [
    ...starts,
    ...unit.globals,
    ...exitFunctionsOf(unit),
  ])) {
    for (const mark of missing) if (mark(wording, program)) missing.delete(mark);
    if (faults.some((needed) => !needed.some((mark) => missing.has(mark)))) return true;
  }
  return false;
}

/** Such code is reported as skipped unless a run comes to it. */
function mayHaveUnreachedCode(program: Program, unit: Unit): boolean {
  return (
    program.usesRuntime(unit) &&
    unit.functions.some(({ words }) => hasAny(words, libraryCloses, lendingWords))
  );
}

function namesRuntimeLifetime({ words, unit }: Wording, program: Program): boolean {
  if (hasAny(words, runtimeAcquires, runtimeReleases, runtimeHandles)) return true;
  if (words.has(releasePrefix) && unit.code.includes('##')) return true;
  return (
    hasAny(words, runtimeClasses, runStartingClasses) &&
    (words.has(apiNamespace) ||
      program.visibleUnits(unit).some(({ runtimeNamespaces }) => runtimeNamespaces.size > 0))
  );
}

/** It calls a function that registers what it is given, or spells the name of a symbol that does. */
function namesRegistration({ unit: { code, source }, spans, words }: Wording): boolean {
  const isSymbol = (word: string) =>
    registeringSymbol.test(word) || permanentRegistry.symbols.test(word);
  return (
    [...words].some(isSymbol) ||
    spans.some(({ start, end }) => {
      const own = code.slice(start, end);
      const literals = Array.from(own.matchAll(/" *"/g), ({ 0: blanked, index }) =>
        source.text.slice(start + index, start + index + blanked.length),
      );
      return (
        [...wordsIn(literals.join())].some(isSymbol) ||
        !!own.match(call)?.some((name) => registeringCall.test(name))
      );
    })
  );
}
