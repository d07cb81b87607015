// Finds the row of the table for a call of the runtime's C API or C++ API.
import type { Resource } from '../../../data/source-facts';
import { constructors, methods } from '../../apis/onnxruntime';
import { functionRows } from '../../apis/queries';
import type { Operation } from '../../apis/rows';
import type { Span } from '../../syntax/text';
import { type Cell, read, target, unowned } from '../cells';
import { pointee } from '../members';
import { newHandle, success } from '../new-values';
import { fits, openLibrary, perform, registerOperators } from '../operations';
import { store } from '../ownership';
import type { Call, Run } from '../run';
import { type Instance, type Library, resourceOf } from '../values';

/** Performs a function of the C API, taken to succeed. Gives undefined for any other call. */
export function callRuntime(run: Run, call: Call): Cell | undefined {
  const { name, expression, arguments: values } = call;
  const row = functionRows.get(name);
  if (!row || !run.program.usesRuntime(run.frame.definition.unit)) return undefined;
  if (!fits(row, values) || (row.unsafeAtExit && !run.exiting)) return undefined;
  const { span } = expression;
  const result = row.opens
    ? openForCaller(run, row.opens, call)
    : perform(run, row, { span, arguments: values, byHand: true });
  const output = values.at(-1);
  if (result && output) store(run, pointee(output), unowned(result), span);
  return unowned(success());
}

function openForCaller(
  run: Run,
  { pathAt, intoAt, replacement }: NonNullable<Operation['opens']>,
  { expression, arguments: values }: Call,
): Library {
  const { span, callee, arguments: written } = expression;
  const library = openLibrary(run, span, read(values[pathAt] ?? unowned()).key);
  library.openCall = {
    name: callee.kind === 'member' ? callee.nameSpan : callee.span,
    path: written[pathAt]?.span ?? span,
    handle: written[values.length - 1]?.span ?? span,
    replacement,
  };
  registerOperators(run, values[intoAt], library, span);
  return library;
}

/** Performs a method of the C++ API on an object of some kind. Gives undefined for any other call. */
export function callRuntimeMethod(
  run: Run,
  object: Cell,
  kind: string,
  { name, expression: { span }, arguments: values }: Call,
): Cell | undefined {
  const [first] = values;
  const row = methods.find(
    (each) =>
      each.name === name &&
      (each.on ?? kind) === kind &&
      fits(each, values) &&
      (!each.given || (first && resourceOf(target(first)) === each.given)),
  );
  if (!row) return undefined;
  const result = perform(run, row, { span, arguments: values, object });
  return result ? unowned(result) : object;
}

/** A constructor that fits no row wraps something from before the run. */
export function constructResource(
  run: Run,
  resource: Resource,
  values: Cell[],
  span: Span,
): Instance {
  const row = constructors.find((each) => each.creates === resource && fits(each, values));
  return (row && perform(run, row, { span, arguments: values })) ?? newHandle(resource);
}
