// What opening, searching, calling and closing a library do to its lifetime.
import { permanentRegistry } from '../../apis/mxnet';
import { operatorRegistry } from '../../apis/onnxruntime';
import {
  libraryCloses,
  libraryOpens,
  registeringCall,
  registeringSymbol,
  symbolLookups,
} from '../../apis/system';
import { type Span, textOf } from '../../syntax/text';
import { type Cell, read, target, unowned } from '../cells';
import { constant, newUnknown, newValue, success } from '../new-values';
import { openLibrary, registerOperators } from '../operations';
import { end } from '../ownership';
import { type Call, eventAt, type Run } from '../run';
import { type LibrarySymbol, literalOf, originOf, resourceOf } from '../values';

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
  const symbolName =
    symbol.kind === 'symbol' ? symbol.name : String(literalOf(symbol) ?? symbol.key);
  return unowned(Object.assign(newValue('symbol'), { library, name: symbolName }));
}

/** The program itself, and a library that is pinned, never end and so are not followed. */
function open(run: Run, span: Span, values: Cell[]): Cell {
  const [file, flags] = values.map(read);
  // The key of a value that is worked out from names has those names in it.
  const isPinned = [textOf(span), flags?.key].some((text) => text?.includes('RTLD_NODELETE'));
  if (!file || literalOf(file) === 0 || isPinned) return unowned();
  return unowned(openLibrary(run, span, file.key));
}

/** Calls into a loaded library. */
export function callSymbol(run: Run, { library, name }: LibrarySymbol, call: Call): Cell {
  const [{ span }, [first]] = [call.expression, call.arguments];
  const { resource } = operatorRegistry;
  if (first && (resourceOf(target(first)) === resource || first.type.kind === resource)) {
    registerOperators(run, first, library, span);
    return unowned(success());
  }
  const { registry, symbols, counters } = permanentRegistry;
  if (symbols.test(name)) {
    if (!counters.test(name)) library.registered = { registry, at: eventAt(run, span) };
  } else if (/unregist|deregist|final|shutdown|deinit|uninit|cleanup/i.test(name)) {
    if (library.registered?.registry === 'other') library.registered = undefined;
  } else if (registeringSymbol.test(name)) {
    library.registered ??= { registry: 'other', at: eventAt(run, span) };
  }
  return unowned(newUnknown({ library }));
}

/** Notes a library's code, or what it returned, being given to a function that registers it. */
export function noteRegistration(run: Run, { name, expression, arguments: values }: Call): void {
  if (!registeringCall.test(name)) return;
  for (const value of values.map(read)) {
    const library = originOf(value);
    if (!library || resourceOf(value)) continue;
    if (/(un|de)regist/i.test(name)) library.registered = undefined;
    else library.registered ??= { registry: 'other', at: eventAt(run, expression.span) };
  }
}
