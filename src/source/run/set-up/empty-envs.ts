// Notices an Env that is null or gone where a session needs it, and one that is released unset.
import type { MissingSetUp } from '../../../data/source-facts';
import { envCreation, envReaders } from '../../apis/onnxruntime-set-up';
import { cached } from '../../cached';
import { startsEmpty } from '../../lookup/env-members';
import { isConstructor, isGlobal, startsProgram, type Variable } from '../../syntax/syntax';
import { locate, type Span } from '../../syntax/text';
import { type Cell, read, target } from '../cells';
import { type Event, goTogether, placeOf, siteOf } from '../events';
import { newUnknown } from '../new-values';
import { envsOf, eventAt, type Run } from '../run';
import { literalOf, type Value } from '../values';
import {
  callsUnseenSetUp,
  codeOf,
  codeOfAnyCaller,
  codeOnTheWay,
  codeSinceStart,
  declaresUnseenCode,
  functionAround,
  type Passage,
} from './earlier-code';

export function noteNullEnv(run: Run, value: Value, cells: Cell[]): void {
  const homes = cached(run.setUp.nulls, value, () => new Set<Variable>());
  for (const { variable } of cells) if (variable) homes.add(variable);
}

/** Static storage is zeroed, and so may be an object that has no constructor. */
export function noteUnsetEnv(run: Run, cell: Cell): void {
  const { variable, storage } = cell;
  const isBuilt = storage === 'member' && isConstructor(run.frame.definition);
  if (!variable || (storage !== 'automatic' && !isBuilt)) return;
  run.setUp.unset.set((cell.value = newUnknown()), variable);
}

/** Something is being made that needs the Env in `cell`. */
export function checkEnvGiven(run: Run, cell: Cell, span: Span): void {
  const [value, at] = [target(cell), eventAt(run, span)];
  if (value.kind === 'env') {
    const { ended } = value;
    const isLast = envsOf(run).every((each) => each.ended);
    if (ended && isLast && !value.handedOver && ended.step === at.step && goTogether(ended, at))
      report(run, at, 'env-gone', ended.holder?.variable, siteOf(ended).span);
    return;
  }
  const { variable } = cell;
  const unset = run.setUp.unset.get(value);
  const isFromBefore = literalOf(value) !== 0 && !unset;
  if (isFromBefore && !(cell.storage === 'member' && variable && startsEmpty(variable))) return;
  if (isFromBefore && mayMakeEnv(run, at)) return;

  const passed = unset ? [unset] : (run.setUp.nulls.get(value) ?? []);
  const homes = [...passed, ...(variable ? [variable] : [])];
  const aliases = run.frame.definition.parameters.filter(({ type }) => type.reference);
  if ([...homes, ...aliases.filter(({ name }) => isBound(run, name, cell))].some(mayBeSet)) return;
  // Only a move empties one that was created, and that may have been under another condition.
  if (homes[0]?.initial && !startsEmpty(homes[0]) && at.guesses.length > 0) return;
  report(run, at, 'null-env', homes[0], homes[0]?.span);

  function mayBeSet(home: Variable): boolean {
    return mayHaveBeenSet(run, home, at);
  }
}

function isBound({ frame }: Run, name: string, cell: Cell): boolean {
  let { scope } = frame;
  while (scope.parent && !scope.names.has(name)) scope = scope.parent;
  return scope.names.get(name) === cell;
}

function mayMakeEnv({ program }: Run, at: Event): boolean {
  const { words, pattern } = envCreation;
  return codeOfAnyCaller(program, at, words).some((each) => pattern.test(codeOf(each)));
}

export function checkEnvReleased(run: Run, cell: Cell, span: Span): void {
  const value = read(cell);
  const variable = run.setUp.unset.get(value);
  if (!variable || run.exiting) return;
  const at = eventAt(run, span);
  if (mayHaveBeenSet(run, variable, at) && !passedItsCreateBy(run, variable, at, value)) return;
  if (!isLocal(run, variable) && mayBeZeroed(run)) return;
  report(run, at, 'unset-release', variable, variable.span);
}

/** The code sets the pointer on other paths, and nothing keeps the release to those. */
function passedItsCreateBy(run: Run, variable: Variable, at: Event, { key }: Value): boolean {
  const { program, path, frame, lambdas } = run;
  if (at.guesses.some((each) => each !== key)) return false;
  if ([...lambdas].some(({ words }) => words.has(variable.name))) return false;
  if (!isLocal(run, variable)) return path.bailedOut && frame.definition.name.startsWith('~');
  return !codeOnTheWay(program, at).some((each) => /^\s*#\s*if/m.test(codeOf(each)));
}

function mayBeZeroed({ program, frame }: Run): boolean {
  const name = frame.self?.definition?.name ?? '';
  const zeroing = new RegExp(`\\bstatic\\s+${name}\\s+\\w+\\s*[;({=]|\\bmemset\\s*\\(\\s*this\\b`);
  return program
    .unitsMentioning(name)
    .some(
      ({ code, globals }) => zeroing.test(code) || globals.some(({ type }) => type.name === name),
    );
}

function isLocal({ program }: Run, { span }: Variable): boolean {
  return !!functionAround(program, span);
}

function mayHaveBeenSet(run: Run, variable: Variable, at: Event): boolean {
  const { program, root } = run;
  const { name, span, storage } = variable;
  const onTheWay = codeOnTheWay(program, at);
  const sets = (passage: Passage) => maySet(passage, variable);
  const owner = functionAround(program, span);
  // A static may have been set by an earlier call, or through a reference that was given out.
  if (owner && storage !== 'automatic') return sets({ unit: owner.unit, ...owner.body });
  if (owner) return onTheWay.some(sets);

  const unit = program.unitOf(span);
  if (!unit || declaresUnseenCode(program, unit) || callsUnseenSetUp(program, onTheWay))
    return true;
  if (startsProgram(root)) return codeSinceStart(program, at, [name]).some(sets);
  const isShared = isGlobal(variable) && storage !== 'static';
  return isShared || codeOfAnyCaller(program, at, [name]).some(sets);
}

/** Any mention counts, but for the declaration, a null, a test, a move and a call that only reads. */
function maySet(passage: Passage, { name, span }: Variable): boolean {
  const code = codeOf(passage);
  return [...code.matchAll(new RegExp(`\\b${name}\\b`, 'g'))].some(({ index }) => {
    if (passage.unit.source === span.source && passage.start + index === span.start) return false;
    const before = code.slice(Math.max(0, index - 80), index);
    const after = code.slice(index + name.length, index + name.length + 40);
    const callee = /(\w+)(?:\s*>|\s+\w+)?\s*[({]\s*[*!]?(?:\w+(?:->|\.))?$/.exec(before)?.[1] ?? '';
    if (/^\s*[({=]\s*(nullptr|NULL)\b/.test(after)) return false;
    if (/^\s*([({]|=[^=]|\.\s*(reset|emplace|swap)\b)/.test(after)) return true;
    const isSession = /^\s*,[^;]*,/.test(after) && /session/i.test(callee);
    return !isSession && !envReaders.test(callee) && !/^(if|move|assert)$/.test(callee);
  });
}

function report(
  run: Run,
  at: Event,
  fault: MissingSetUp['fault'],
  variable: Variable | undefined,
  other: Span | undefined,
): void {
  // A variable that is never given an Env is what has to change.
  const isAtVariable = fault === 'null-env' && other;
  run.sightings.push({
    trail: at.trail,
    fact: {
      kind: 'missing-set-up',
      fault,
      name: variable?.name,
      location: isAtVariable ? locate(other) : placeOf(at),
      otherAt: isAtVariable ? placeOf(at) : other && locate(other),
      fixes: [],
    },
  });
}
