// Puts together the ONNX Runtime that a plugin meets: an imitation, with a real one behind it if given.
import { claimedVersion } from '../../runtimes/onnxruntime/abi';
import type { OrtJob, OrtSighting } from '../../runtimes/onnxruntime/job';
import { apiBaseFunction } from '../../runtimes/onnxruntime/names';
import { record } from '../journal';
import { cString } from '../memory';
import { call, callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import { loadStandIns } from '../stand-in/stand-in';
import { apiBase, signatures } from './api';
import type { Api } from './api';
import { Calls } from './calls';
import { imitatedApi, unsupported } from './imitation';
import { recordNestedLibraries } from './nested-libraries';
import { copyFunctions, loadRuntime } from './real-runtime';
import type { RealRuntime } from './real-runtime';

/** Without a runtime the options are only passed back to us. */
const madeUpOptionsSize = 4096;

/** Fits each of the runtime's other exports, which take a few pointers and integers. */
const anyExport = signature('pointer', 'pointer', 'pointer', 'pointer', 'pointer');

export interface Host {
  api: Api;
  base: Pointer;
  createOptions: () => Pointer;
  /** Whether the plugin has asked for the API. */
  wasAsked: () => boolean;
}

export function createHost(job: OrtJob): Host {
  const { standIns, host: runtime } = job;
  const { release = claimedVersion, highestApi = Infinity } = job.setup;
  const api = imitatedApi();
  const claimed = cString(release);
  let real: RealRuntime | undefined;
  let highestAsked = -1;
  const base = apiBase(
    api,
    () => {
      record({ type: 'details', details: { readsRelease: true } satisfies OrtSighting });
      return real?.version ?? claimed;
    },
    (version) => {
      if (version > highestAsked) record({ type: 'api', version });
      highestAsked = Math.max(highestAsked, version);
      return version <= highestApi;
    },
  );

  function standInFor(name: string): Pointer {
    if (name === apiBaseFunction) return callback(signatures.getPointer, () => base);
    const refuse = unsupported(api, () => name);
    return callback(anyExport, (...values) =>
      call(real?.library.find(name) ?? refuse, anyExport, ...values),
    );
  }

  // Stand-ins go first, so that a plugin linked to one release can register against another.
  loadStandIns(standIns, standInFor, job);
  if (runtime !== undefined) {
    real = loadRuntime(runtime, { global: false });
    copyFunctions(real, api);
  }
  recordNestedLibraries(api, base);
  return {
    api,
    base,
    createOptions: () =>
      real ? new Calls(real.table).make('CreateSessionOptions') : raw.allocate(madeUpOptionsSize),
    wasAsked: () => highestAsked >= 0,
  };
}
