// Macros that stand for a call of the runtime or the loader without spelling it out.
import { releasePrefix } from '../../apis/onnxruntime-spelling';
import { functionRows, runtimeAcquires, runtimeReleases } from '../../apis/queries';
import type { FunctionDefinition } from '../../syntax/syntax';
import { textOf } from '../../syntax/text';
import type { Cell } from '../cells';
import { constant } from '../new-values';
import type { Call, Run } from '../run';
import { callLibraryFunction } from './dynamic-libraries';
import { callRuntime } from './runtime';

/** `#define CLOSE dlclose` has no parameters, and renames a function. */
export function isRenaming({ form, head }: FunctionDefinition): boolean {
  return form === 'macro' && !textOf(head).includes('(');
}

export function callRenamed(run: Run, { words }: FunctionDefinition, call: Call): Cell | undefined {
  const renamed = { ...call, name: [...words].at(-1) ?? '' };
  return callLibraryFunction(run, renamed) ?? callRuntime(run, renamed);
}

/** `CALL(function, ...)`, or `DROP(class, handle)` where the macro pastes the release prefix on. */
export function callNamedByArgument(
  run: Run,
  macro: FunctionDefinition | undefined,
  call: Call,
): Cell | undefined {
  const { expression, arguments: values } = call;
  const [first, ...rest] = expression.arguments;
  if (first?.kind !== 'name' || values[0]?.variable) return undefined;
  const pastesRelease = macro?.form === 'macro' && macro.words.has(releasePrefix);
  const name = (pastesRelease ? releasePrefix : '') + first.name;
  if (
    !runtimeAcquires.has(name) &&
    !runtimeReleases.has(name) &&
    !functionRows.get(name)?.seenInMacros
  )
    return undefined;
  const [handle] = values.slice(1);
  const result = callRuntime(run, {
    name,
    expression: { ...expression, arguments: rest },
    arguments: values.slice(1),
  });
  // Such a macro usually clears the handle too, so that a second use of it is harmless.
  if (result && handle && runtimeReleases.has(name)) handle.value = constant(0);
  return result;
}
