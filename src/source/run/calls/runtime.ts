// What the calls of ONNX Runtime's C API do to lifetimes.
import type { EnvSetting, Resource } from '../../../data/source-facts';
import { locate } from '../../syntax/text';
import { createEnv } from '../envs';
import { pointee } from '../members';
import { addNeed } from '../needs';
import { end, store } from '../ownership';
import { addOperator, asResource, create, createSession, registerWithOptions } from '../resources';
import { type Call, eventAt, type Run } from '../run';
import { type Cell, constant, unowned, read, target, type Value } from '../values';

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

/** Performs a member of OrtApi, taken to succeed. Gives undefined for any other call. */
export function callRuntime(run: Run, call: Call): Cell | undefined {
  if (!run.program.usesRuntime(run.frame.definition.unit) || !performRuntime(run, call))
    return undefined;
  return unowned({ ...constant(0), isStatus: true });
}

function performRuntime(run: Run, { name, expression, arguments: values }: Call): boolean {
  const { span, callee } = expression;
  const [first, second] = values;
  const give = (thing: Value) => {
    const last = values.at(-1);
    if (last) store(run, pointee(last), unowned(thing), span);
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
