// A real ONNX Runtime, used as an application uses it.
import type { OrtJob, OrtTrial } from '../../runtimes/onnxruntime/job';
import { step } from '../journal';
import { cString } from '../memory';
import { call, raw } from '../native';
import type { Pointer } from '../native';
import type { Plugin } from '../plugin';
import { signatures } from './api';
import { asPluginsAnswer, Calls } from './calls';
import { loadRuntime } from './real-runtime';

/** Refusals of made-up inputs come back as statuses, and need not be printed as well. */
const logOnlyFatal = 4;

export class SessionHost {
  readonly calls: Calls;
  private readonly base: Pointer;
  readonly env: Pointer;
  private readonly models = new Map<OrtTrial, [bytes: Pointer, length: number]>();

  constructor(private readonly job: OrtJob) {
    if (job.host === undefined) throw new Error('This check needs a runtime.');
    // Global, as in a program that links it: a plugin may import from it without naming it.
    const { base, table } = loadRuntime(job.host, { global: true });
    this.base = base;
    this.calls = new Calls(table);
    this.env = this.calls.make('CreateEnv', logOnlyFatal, cString('opvet'));
  }

  createOptions(): Pointer {
    const options = this.calls.make('CreateSessionOptions');
    this.calls.do('SetIntraOpNumThreads', options, 1);
    return options;
  }

  /** New session options, with the plugin registered in them. */
  register(plugin: Plugin): Pointer {
    const { entry } = this.job;
    const options = this.createOptions();
    step(`running ${entry}`, { registers: true });
    asPluginsAnswer(entry, () =>
      this.calls.check(call(plugin.require(entry), signatures.two, options, this.base)),
    );
    return options;
  }

  createSession(options: Pointer, trial: OrtTrial): Pointer {
    let model = this.models.get(trial);
    if (!model) {
      const bytes = Buffer.from(trial.input.model, 'base64');
      model = [raw.allocate(bytes.length), bytes.length];
      raw.writeBytes(model[0], bytes);
      this.models.set(trial, model);
    }
    return this.calls.make('CreateSessionFromArray', this.env, ...model, options);
  }

  releaseEnv(): void {
    step('its host was releasing the Env');
    this.calls.release('ReleaseEnv', this.env);
  }
}
