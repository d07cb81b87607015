// Whether a real runtime makes a session at all, once the library is registered.
import type { OneNodeInput, OrtJob } from '../../runtimes/onnxruntime/job';
import { CannotCheck, PluginFailure, step } from '../journal';
import type { Pointer } from '../native';
import { loadPlugin } from '../plugin';
import { RuntimeRefusal } from './calls';
import { SessionHost } from './session-host';

export function makeBuiltInSession(job: OrtJob & { input: OneNodeInput }): void {
  const host = new SessionHost(job);

  function refusalWith(options: Pointer): string | undefined {
    try {
      host.calls.release('ReleaseSession', host.createSession(options, job));
      return undefined;
    } catch (error) {
      if (!(error instanceof RuntimeRefusal)) throw error;
      return error.message.trim();
    }
  }

  // A reduced build may lack the operator, or read only models of its own format.
  step('making a session with no library', { inHost: true });
  const without = refusalWith(host.createOptions());
  if (without !== undefined)
    throw new CannotCheck(`The runtime refuses Opvet's model even without the library: ${without}`);

  const options = host.register(loadPlugin(job.path, { lazy: false }));
  step('ONNX Runtime was making a session of built-in operators');
  const text = refusalWith(options);
  if (text !== undefined) throw new PluginFailure({ cause: 'no-session', text });
}
