// What opening, searching, calling and closing a library do to its lifetime.
import { type Span, textOf } from '../../syntax/text';
import { libraryCloses, libraryOpens, mxnetRegistration, symbolLookups } from '../../vocabulary';
import { end } from '../ownership';
import { create, registerWithOptions } from '../resources';
import { type Call, eventAt, type Run } from '../run';
import {
  type Cell,
  constant,
  isResource,
  unowned,
  newThing,
  read,
  target,
  type Value,
} from '../values';

/** Performs dlopen, dlsym, dlclose or a Windows twin. Gives undefined for any other call. */
export function callLibraryFunction(
  run: Run,
  { name, expression, arguments: values }: Call,
): Cell | undefined {
  const [first, second] = values;
  const { span } = expression;
  if (!first) return undefined;
  // dlmopen takes a namespace before the path.
  if (libraryOpens.has(name)) return open(run, span, name === 'dlmopen' ? values.slice(1) : values);
  if (libraryCloses.has(name)) {
    const library = read(first);
    if (library.kind === 'library') end(run, library, span, 'call');
    return unowned(constant(name === 'dlclose' ? 0 : 1));
  }
  if (!symbolLookups.has(name) || !second) return undefined;
  const [library, symbol] = [read(first), read(second)];
  if (library.kind !== 'library') return unowned();
  return unowned(newThing('symbol', { library, value: String(symbol.value ?? symbol.key) }));
}

/** The program itself, and a library that is pinned, never end and so are not followed. */
function open(run: Run, span: Span, values: Cell[]): Cell {
  const [file, flags] = values.map(read);
  // The key of a value that is worked out from names has those names in it.
  const isPinned = [textOf(span), flags?.key].some((text) => text?.includes('RTLD_NODELETE'));
  if (!file || file.value === 0 || isPinned) return unowned();
  return unowned(create(run, 'library', span, { value: file.key }));
}

/** Calls into a loaded library. */
export function callSymbol(run: Run, { library, value }: Value, call: Call): Cell {
  const [name, { span }, [first]] = [String(value), call.expression, call.arguments];
  if (!library) return unowned();
  if (first && (target(first).kind === 'options' || first.type.kind === 'options')) {
    registerWithOptions(run, first, library, span);
    return unowned({ ...constant(0), isStatus: true });
  }
  if (mxnetRegistration.test(name)) {
    // Counting the registrations takes none of them.
    if (!/size/i.test(name)) library.registered = { registry: 'mxnet', at: eventAt(run, span) };
  } else if (/unregist|deregist|final|shutdown|deinit|uninit|cleanup/i.test(name)) {
    if (library.registered?.registry === 'other') library.registered = undefined;
  } else if (/^_*regist|regist\w*(op|kernel|plugin|pass)/i.test(name)) {
    library.registered ??= { registry: 'other', at: eventAt(run, span) };
  }
  return unowned(newThing('unknown', { library }));
}

/** Notes a library's code, or what it returned, being given to a function that registers it. */
export function noteRegistration(run: Run, { name, expression, arguments: values }: Call): void {
  if (!/regist/i.test(name)) return;
  for (const thing of values.map(read)) {
    const { library } = thing;
    if (!library || isResource(thing)) continue;
    if (/(un|de)regist/i.test(name)) library.registered = undefined;
    else library.registered ??= { registry: 'other', at: eventAt(run, expression.span) };
  }
}
