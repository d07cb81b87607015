// A real ONNX Runtime, used as an application uses it.
import type { OneNodeInput, OrtJob } from '../../runtimes/onnxruntime/job';
import { step } from '../journal';
import { cString } from '../memory';
import { call, raw } from '../native';
import type { Pointer } from '../native';
import type { Plugin } from '../plugin';
import { copyIn } from '../system/bytes';
import { signatures } from './api';
import { asPluginsAnswer, Calls } from './calls';
import { ortPath } from './paths';
import { loadRuntime } from './real-runtime';

/** Refusals of made-up inputs come back as statuses, and need not be printed as well. */
const logOnlyFatal = 4;

/** A file is opened by the runtime, which then finds the weights that lie beside it. */
export type ModelSource = { path: Pointer } | { bytes: Pointer; length: number };

/** It is never freed. */
export function modelSource(model: Uint8Array | { path: string }): ModelSource {
  if ('path' in model) return { path: ortPath(model.path) };
  const bytes = raw.allocate(model.length);
  copyIn(bytes, model);
  return { bytes, length: model.length };
}

export class SessionHost {
  readonly calls: Calls;
  private readonly base: Pointer;
  readonly env: Pointer;
  private readonly models = new Map<OneNodeInput, ModelSource>();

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
    return this.addTo(this.createOptions(), plugin, this.job.entry);
  }

  addTo(options: Pointer, plugin: Plugin, entry: string): Pointer {
    step(`running ${entry}`, { registers: true });
    asPluginsAnswer(entry, () =>
      this.calls.check(call(plugin.require(entry), signatures.two, options, this.base)),
    );
    return options;
  }

  createSession(options: Pointer, { input }: { input: OneNodeInput }): Pointer {
    const { model } = input;
    let source = this.models.get(input);
    if (!source) {
      source = modelSource(typeof model === 'string' ? Buffer.from(model, 'base64') : model);
      this.models.set(input, source);
    }
    return this.openModel(options, source);
  }

  openModel(options: Pointer, source: ModelSource): Pointer {
    return 'path' in source
      ? this.calls.make('CreateSession', this.env, source.path, options)
      : this.calls.make('CreateSessionFromArray', this.env, source.bytes, source.length, options);
  }

  releaseEnv(): void {
    step('its host was releasing the Env');
    this.calls.release('ReleaseEnv', this.env);
  }
}
