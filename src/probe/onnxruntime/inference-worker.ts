// A thread that runs sessions when asked, like one of a server's pool.
import { parentPort } from 'node:worker_threads';
import type { OrtTrial } from '../../runtimes/onnxruntime/job';
import type { Pointer } from '../native';
import { Calls, RuntimeRefusal } from './calls';
import { prepareInference } from './inference';

export interface InferenceRequest {
  table: Pointer;
  session: Pointer;
  trial: OrtTrial;
}

parentPort?.on('message', ({ table, session, trial }: InferenceRequest) => {
  try {
    prepareInference(new Calls(table), trial)(session);
    parentPort?.postMessage(undefined);
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    parentPort?.postMessage(error.message);
  }
});
parentPort?.postMessage('ready');
