// What the calls of ONNX Runtime and of the loader do to lifetimes.
import type { EnvSetting, Resource } from '../../../model/source-facts';
import type { ExpressionOf } from '../../syntax/syntax';
import { locate, type Span, textOf } from '../../syntax/text';
import { libraryCloses, libraryOpens, mxnetRegistration, symbolLookups } from '../../vocabulary';
import { createEnv } from '../envs';
import { pointee } from '../members';
import { addNeed, needsOf, noteUse } from '../outliving';
import { end, store } from '../ownership';
import { eventAt, type Run } from '../run';
import {
  type Cell,
  constant,
  isResource,
  loose,
  newThing,
  read,
  target,
  type Thing,
} from '../things';

export interface Call {
  name: string;
  expression: ExpressionOf<'call'>;
  arguments: Cell[];
}

/** The arguments of each way to create an Env, before the last, which receives it. */
const envCreates = new Map<string, (EnvSetting | undefined)[]>([
  ['CreateEnv', ['log level', undefined]],
  ['CreateEnvWithOptions', ['log level']],
  ['CreateEnvWithCustomLogger', ['logger', undefined, 'log level', undefined]],
  ['CreateEnvWithGlobalThreadPools', ['log level', undefined, 'thread pools']],
  [
    'CreateEnvWithCustomLoggerAndGlobalThreadPools',
    ['logger', undefined, 'log level', undefined, 'thread pools'],
  ],
]);

const releases = new Map<string, Resource>([
  ['ReleaseEnv', 'env'],
  ['ReleaseSession', 'session'],
  ['ReleaseSessionOptions', 'options'],
  ['ReleaseAllocator', 'allocator'],
  ['ReleaseCustomOpDomain', 'domain'],
]);

export function create(run: Run, kind: Resource, span: Span, details: Partial<Thing> = {}): Thing {
  const thing = newThing(kind, { born: eventAt(run, span), ...details });
  run.resources.add(thing);
  run.events++;
  return thing;
}

/** An argument, which its place in a call shows to be of some kind. */
export function asResource(cell: Cell | undefined, kind: Resource): Thing {
  const thing = cell ? target(cell) : constant(0);
  if (thing.kind === 'unknown') thing.kind = kind;
  return thing;
}

export function createSession(run: Run, span: Span, [env, ...rest]: Cell[]): Thing {
  const session = create(run, 'session', span);
  addNeed(run, session, asResource(env, 'env'));
  for (const options of rest.map(target).filter(({ kind }) => kind === 'options')) {
    noteUse(run, options, span);
    options.consumed = true;
    for (const needed of needsOf(options)) {
      needed.consumed = true;
      addNeed(run, session, needed);
    }
  }
  return session;
}

export function addOperator(run: Run, domain: Cell | undefined, operator: Cell | undefined): void {
  if (!operator) return;
  const cell = read(operator).cell;
  // `OrtCustomOp op = {0};` is an object, though it looks like a null.
  if (cell?.value?.kind === 'constant') cell.value = undefined;
  const thing = target(operator);
  if (thing.kind === 'constant' || thing.kind === 'address') return;
  thing.kind = 'op';
  // A variable of a class that is out of sight still ends with its scope.
  if (cell?.type.holding === 'value' && cell.storage !== 'outside')
    (thing.owners ??= new Set()).add(cell);
  addNeed(run, asResource(domain, 'domain'), thing);
}

/** Performs a member of OrtApi, taken to succeed. Gives undefined for any other call. */
export function callRuntime(run: Run, call: Call): Cell | undefined {
  if (!run.program.usesRuntime(run.frame.definition.unit) || !performRuntime(run, call))
    return undefined;
  return loose({ ...constant(0), isStatus: true });
}

function performRuntime(run: Run, { name, expression, arguments: values }: Call): boolean {
  const { span, callee } = expression;
  const [first, second] = values;
  const give = (thing: Thing) => {
    const last = values.at(-1);
    if (last) store(run, pointee(last), loose(thing), span);
  };
  const [settings, released] = [envCreates.get(name), releases.get(name)];

  if (settings?.length === values.length - 1) {
    const asked = values.map((cell, index) => [settings[index], read(cell).key]);
    const asks = Object.fromEntries(asked.filter(([setting]) => setting)) as Record<string, string>;
    const env = createEnv(run, span, { byHand: true, asks });
    for (const { library } of values.map(read)) if (library) addNeed(run, env, library);
    give(env);
  } else if (released && values.length === 1) {
    end(run, asResource(first, released), span, 'call');
  } else if (
    /^CreateSession(FromArray)?(WithPrepackedWeightsContainer)?$/.test(name) &&
    values.length >= 4
  ) {
    give(createSession(run, span, values.slice(0, -1)));
  } else if (name === 'CreateSessionOptions' && values.length === 1) {
    give(create(run, 'options', span));
  } else if (name === 'CloneSessionOptions' && first && values.length === 2) {
    give(create(run, 'options', span, { needs: new Set(target(first).needs) }));
  } else if (name === 'CreateCustomOpDomain' && values.length === 2) {
    give(create(run, 'domain', span));
  } else if (name === 'CustomOpDomain_Add') {
    addOperator(run, first, second);
  } else if (name === 'AddCustomOpDomain' && values.length === 2) {
    addNeed(run, asResource(first, 'options'), asResource(second, 'domain'));
  } else if (name === 'RegisterCustomOpsLibrary' && second && values.length === 3) {
    const [, path = expression, handle = expression] = expression.arguments;
    const named = callee.kind === 'member' ? callee.nameSpan : callee.span;
    const registerCall = { name: named, path: path.span, handle: handle.span };
    const library = create(run, 'library', span, { value: read(second).key, registerCall });
    registerWithOptions(run, first, library, span);
    give(library);
  } else if (name === 'UnregisterExecutionProviderLibrary' && run.exiting) {
    const { trail } = eventAt(run, span);
    run.sightings.push({
      trail,
      fact: { kind: 'late-unregister', location: locate(span), fixes: [] },
    });
  } else {
    return false;
  }
  return true;
}

function registerWithOptions(run: Run, cell: Cell | undefined, library: Thing, span: Span): void {
  const options = asResource(cell, 'options');
  addNeed(run, options, library);
  // The sessions of options that were made in this run are followed themselves.
  if (!options.born) library.registered = { registry: 'options', at: eventAt(run, span) };
}

/** Performs dlopen, dlsym, dlclose or a Windows twin. Gives undefined for any other call. */
export function callLoader(
  run: Run,
  { name, expression, arguments: [first, second] }: Call,
): Cell | undefined {
  const { span } = expression;
  if (!first) return undefined;
  if (libraryOpens.has(name)) {
    const staysLoaded = textOf(span).includes('RTLD_NODELETE') || read(first).value === 0;
    return staysLoaded ? loose() : loose(create(run, 'library', span, { value: read(first).key }));
  }
  if (libraryCloses.has(name)) {
    const library = read(first);
    if (library.kind === 'library') end(run, library, span, 'call');
    return loose(constant(name === 'dlclose' ? 0 : 1));
  }
  if (!symbolLookups.has(name) || !second) return undefined;
  const [library, symbol] = [read(first), read(second)];
  if (library.kind !== 'library') return loose();
  return loose(newThing('symbol', { library, value: String(symbol.value ?? symbol.key) }));
}

/** Calls into a loaded library. */
export function callSymbol(run: Run, { library, value }: Thing, call: Call): Cell {
  const [name, { span }, [first]] = [String(value), call.expression, call.arguments];
  if (!library) return loose();
  if (first && (target(first).kind === 'options' || first.type.kind === 'options')) {
    registerWithOptions(run, first, library, span);
    return loose({ ...constant(0), isStatus: true });
  }
  if (mxnetRegistration.test(name)) {
    // Counting the registrations takes none of them.
    if (!/size/i.test(name)) library.registered = { registry: 'mxnet', at: eventAt(run, span) };
  } else if (/unregist|deregist|final|shutdown|deinit|uninit|cleanup/i.test(name)) {
    if (library.registered?.registry === 'other') library.registered = undefined;
  } else if (/^_*regist|regist\w*(op|kernel|plugin|pass)/i.test(name)) {
    library.registered ??= { registry: 'other', at: eventAt(run, span) };
  }
  return loose(newThing('unknown', { library }));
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
