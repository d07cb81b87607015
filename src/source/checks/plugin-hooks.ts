import type { PluginHook } from '../../data/source-facts';
import { entryPoint } from '../apis/onnxruntime-spelling';
import { hasAny } from '../apis/queries';
import { hookCalls } from '../apis/system';
import type { Program } from '../lookup/program';
import type { ExpressionOf, Guard, Unit } from '../syntax/syntax';
import { locate, textOf } from '../syntax/text';
import { callsIn, nameOf } from '../syntax/walk';

type Call = ExpressionOf<'call'>;

/** Whether the file is compiled into a library that ONNX Runtime loads, and later unloads. */
export function isPlugin(program: Program, unit: Unit): boolean {
  const defined = program.visibleUnits(unit).flatMap(({ functions }) => functions);
  const hasEntry = defined.some(
    ({ name, scope }) => name === entryPoint.name && scope.length === 0,
  );
  const staysLoaded = /\b(RTLD_NODELETE|GET_MODULE_HANDLE_EX_FLAG_PIN)\b/.test(unit.code);
  return hasEntry && !staysLoaded && !defined.some(({ name }) => name === 'main');
}

/** Threads, keys, handlers and callbacks that a plugin sets up and nowhere takes down. */
export function pluginHookFacts(program: Program, unit: Unit): PluginHook[] {
  const setters = unit.functions.filter(({ words }) => hasAny(words, hookCalls));
  if (setters.length === 0 || !isPlugin(program, unit)) return [];
  const calls = setters.flatMap((each) => callsIn(program.bodyOf(each)));
  const visible = program.visibleUnits(unit);
  const goesWith = (call: Call, guard: Guard) => {
    const defined = new Map(unit.guardAt(call.span.start));
    return guard.every(([condition, value]) => (defined.get(condition) ?? false) === value);
  };
  const isUndone = (call: Call, undoing: RegExp) =>
    visible.some((each) =>
      [...each.code.matchAll(undoing)].some(({ index }) => goesWith(call, each.guardAt(index))),
    );
  const handlers = calls.filter(setsHandler);
  const isRestored = (call: Call) =>
    handlers.some(
      (other) =>
        other !== call &&
        goesWith(call, unit.guardAt(other.span.start)) &&
        argument(other, 0) === argument(call, 0),
    ) || /\bSIG_(IGN|DFL)\b/.test(unit.code);

  function hookOf(call: Call): PluginHook['hook'] | undefined {
    const [name, count] = [nameOf(call.callee), call.arguments.length];
    if (call.callee.kind === 'member')
      return name === 'detach' && count === 0 && /\bthread\b/.test(unit.code)
        ? 'thread'
        : undefined;
    if (/^(pthread|thrd)_create$/.test(name) && !isUndone(call, /\b(pthread|thrd)_\w*join/g))
      return 'thread';
    if (
      /^(pthread_key|tss)_create$/.test(name) &&
      !isNull(call, 1) &&
      !isUndone(call, /\b(pthread_key|tss)_delete\b/g)
    ) {
      return 'thread-key';
    }
    if (setsHandler(call) && !isNull(call, 1) && !isRestored(call)) return 'signal-handler';
    return name === 'on_exit' && count === 2 ? 'exit-callback' : undefined;
  }

  return calls.flatMap((call) => {
    const hook = hookOf(call);
    return hook ? [{ kind: 'plugin-hook', hook, location: locate(call.span), fixes: [] }] : [];
  });
}

/** With NULL for its action, sigaction only asks. For signal, that is SIG_DFL. */
function setsHandler(call: Call): boolean {
  const { callee, arguments: values } = call;
  if (callee.kind !== 'name' || values.length < 2) return false;
  return callee.name === 'signal' || (callee.name === 'sigaction' && !isNull(call, 1));
}

function argument(call: Call, index: number): string {
  return textOf((call.arguments[index] ?? call).span);
}

function isNull(call: Call, index: number): boolean {
  const value = call.arguments[index];
  return value?.kind === 'constant' && value.value === 0;
}
