// As much of ONNX Runtime as registration usually needs: statuses and configuration entries.
import { apiFunctionName, mostApiSlots, errorCodes } from '../../runtimes/onnxruntime/abi';
import { recordUnsupported } from '../journal';
import { cString, readMessage } from '../memory';
import { callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import { Api, signatures, success } from './api';
import type { Functions } from './api';

const messageOffset = 4n;

/** A status is its code and then its text, as in the runtime, so one from either side can be read. */
function createStatus(code: number, message: string): Pointer {
  const text = Buffer.from(`${message}\0`);
  const status = raw.allocate(Number(messageOffset) + text.length);
  raw.writeInt(status, code);
  raw.writeBytes(status + messageOffset, text);
  return status;
}

function statusFunctions(): Functions {
  return {
    CreateStatus: callback(signatures.createStatus, (code, text) =>
      createStatus(code, readMessage(text)),
    ),
    GetErrorCode: callback(signature('int', 'pointer'), (status) =>
      status ? raw.readInt(status) : 0,
    ),
    GetErrorMessage: callback(signatures.one, (status) =>
      status ? status + messageOffset : cString(''),
    ),
    ReleaseStatus: callback(signatures.release, () => undefined),
  };
}

function configurationFunctions(): Functions {
  const entries = new Map<string, Buffer>();
  return {
    AddSessionConfigEntry: callback(signatures.three, (_options, key, value) => {
      entries.set(readMessage(key), Buffer.from(`${readMessage(value)}\0`));
      return success;
    }),
    HasSessionConfigEntry: callback(signatures.three, (_options, key, answer) => {
      raw.writeInt(answer, Number(entries.has(readMessage(key))));
      return success;
    }),
    GetSessionConfigEntry: callback(signatures.four, (_options, key, buffer, size) => {
      const name = readMessage(key);
      const value = entries.get(name);
      if (!value)
        return createStatus(errorCodes.invalidArgument, `The session has no entry ${name}.`);
      const capacity = raw.readPointer(size);
      raw.writePointer(size, BigInt(value.length));
      if (!buffer) return success;
      if (capacity < value.length)
        return createStatus(errorCodes.invalidArgument, `The buffer is too small for ${name}.`);
      raw.writeBytes(buffer, value);
      return success;
    }),
  };
}

let onUnsupported = recordUnsupported;

/** Has `listener` told of such calls from now on, in place of the journal. */
export function divertUnsupported(listener: (call: string) => void): void {
  onUnsupported = listener;
}

/** A function that reports being called, and answers "not implemented". */
export function unsupported(api: Api, name: () => string): Pointer {
  return callback(signatures.getPointer, () => {
    const call = name();
    onUnsupported(call);
    return api.failure(errorCodes.notImplemented, `${call} is not available`);
  });
}

let prepared: Api | undefined;

/** The one table of this process. Making it takes a while, so a child does that as it waits for its job. */
export function imitatedApi(): Api {
  if (prepared) return prepared;
  const api = (prepared = new Api());
  for (let slot = 0; slot < mostApiSlots; slot++) {
    api.setSlot(
      slot,
      unsupported(api, () => apiFunctionName(slot)),
    );
  }
  api.set({ ...statusFunctions(), ...configurationFunctions() });
  return api;
}
