// As much of a Triton server as a backend needs in order to start and stop.
import { writeSync } from 'node:fs';
import path from 'node:path';
import type { PluginJob, Task } from '../../data/probe';
import { apiVersion, defaultConfiguration, errorNames, logLevels } from '../../runtimes/triton/abi';
import type { TritonSetup } from '../../runtimes/triton/host';
import type { VersionSighting } from '../../runtimes/triton/oldest-server';
import { record, recordUnsupported } from '../journal';
import { cString, readMessage } from '../memory';
import { callback, raw, signature } from '../native';
import type { Pointer } from '../native';
import { loadStandIns } from '../stand-in/stand-in';
import { findInLibc } from '../system/libc';

const success = 0n;
const standardError = 2;
const longestMessage = 2 ** 20;

const one = signature('pointer', 'pointer');
const two = signature('pointer', 'pointer', 'pointer');
const three = signature('pointer', 'pointer', 'pointer', 'pointer');

/** An error is its code and a pointer to its text. */
const errorLayout = { code: 0n, text: 8n, size: 16 };

function createError(code: number, text: string): Pointer {
  const error = raw.allocate(errorLayout.size);
  raw.writeInt(error + errorLayout.code, code);
  raw.writePointer(error + errorLayout.text, cString(text));
  return error;
}

export const textOf = (error: Pointer) => readMessage(raw.readPointer(error + errorLayout.text));

/** Gives a value through a pointer, as most of the server's functions do. */
function answer(result: Pointer, value: Pointer): Pointer {
  raw.writePointer(result, value);
  return success;
}

function answerVersion(major: Pointer, minor: Pointer, claimed = apiVersion.minor): Pointer {
  raw.writeInt(major, apiVersion.major);
  raw.writeInt(minor, claimed);
  return success;
}

/** The minor version of the backend API that the server claims. */
export const backendApi = { minor: apiVersion.minor };

function answerBackendVersion(major: Pointer, minor: Pointer): Pointer {
  record({ type: 'details', details: { asks: true } satisfies VersionSighting });
  return answerVersion(major, minor, backendApi.minor);
}

/** Each makes its callback. */
type Functions = Record<string, () => Pointer>;

function generalFunctions(messages: Map<Pointer, string>): Functions {
  return {
    TRITONSERVER_ApiVersion: () => callback(two, answerVersion),
    TRITONSERVER_ErrorNew: () =>
      callback(signature('pointer', 'int', 'pointer'), (code, text) =>
        createError(code, readMessage(text)),
      ),
    TRITONSERVER_ErrorDelete: () => callback(one, () => success),
    TRITONSERVER_ErrorCode: () =>
      callback(signature('int', 'pointer'), (error) => raw.readInt(error)),
    TRITONSERVER_ErrorCodeString: () =>
      callback(one, (error) => cString(errorNames[raw.readInt(error)] ?? 'Unknown')),
    TRITONSERVER_ErrorMessage: () =>
      callback(one, (error) => raw.readPointer(error + errorLayout.text)),
    TRITONSERVER_LogIsEnabled: () =>
      callback(signature('int', 'int'), (level) => Number(logLevels[level] !== 'verbose')),
    TRITONSERVER_LogMessage: () =>
      callback(
        signature('pointer', 'int', 'pointer', 'int', 'pointer'),
        (level, file, line, text) => {
          writeSync(
            standardError,
            `${logLevels[level] ?? 'info'} ${path.basename(readMessage(file))}:${line}: ${readMessage(text)}\n`,
          );
          return success;
        },
      ),
    TRITONSERVER_MessageNewFromSerializedJson: () =>
      callback(signature('pointer', 'pointer', 'pointer', 'size'), (result, text, size) => {
        const json = raw.readText(text, Math.min(size, longestMessage));
        return answer(result, createMessage(messages, json));
      }),
    TRITONSERVER_MessageDelete: () => callback(one, () => success),
    TRITONSERVER_MessageSerializeToJson: () =>
      callback(three, (message, text, size) => {
        raw.writePointer(size, BigInt(Buffer.byteLength(messages.get(message) ?? '')));
        return answer(text, message);
      }),
  };
}

/** Metrics can be made and changed, and a backend's attributes set. Nothing reads them. */
function unreadFunctions(): Functions {
  const make = () => callback(one, (result) => answer(result, raw.allocate(1)));
  const accept = () => callback(one, () => success);
  return {
    TRITONSERVER_MetricFamilyNew: make,
    TRITONSERVER_MetricNew: make,
    TRITONSERVER_MetricFamilyDelete: accept,
    TRITONSERVER_MetricDelete: accept,
    TRITONSERVER_MetricIncrement: accept,
    TRITONSERVER_MetricSet: accept,
    TRITONBACKEND_BackendAttributeAddPreferredInstanceGroup: accept,
    TRITONBACKEND_BackendAttributeSetParallelModelInstanceLoading: accept,
  };
}

/** A message is the address of its own JSON. */
function createMessage(messages: Map<Pointer, string>, json: string): Pointer {
  const message = cString(json);
  messages.set(message, json);
  return message;
}

function backendFunctions(
  { path: file, setup }: PluginJob<TritonSetup>,
  messages: Map<Pointer, string>,
): Functions {
  const folder = path.dirname(file);
  const name = path.basename(file).replace(/^(lib)?triton_|\..*$/g, '');
  const cmdline = {
    ...defaultConfiguration,
    'backend-directory': path.dirname(folder),
    ...setup.backendConfig,
  };
  const configuration = createMessage(messages, JSON.stringify({ cmdline }));
  let state = 0n;
  let policy = 0;

  return {
    TRITONBACKEND_ApiVersion: () => callback(two, answerBackendVersion),
    TRITONBACKEND_BackendName: () =>
      callback(two, (_backend, result) => answer(result, cString(name))),
    TRITONBACKEND_BackendConfig: () =>
      callback(two, (_backend, result) => answer(result, configuration)),
    TRITONBACKEND_BackendState: () => callback(two, (_backend, result) => answer(result, state)),
    TRITONBACKEND_BackendSetState: () =>
      callback(two, (_backend, value) => {
        state = value;
        return success;
      }),
    TRITONBACKEND_BackendExecutionPolicy: () =>
      callback(two, (_backend, result) => {
        raw.writeInt(result, policy);
        return success;
      }),
    TRITONBACKEND_BackendSetExecutionPolicy: () =>
      callback(signature('pointer', 'pointer', 'int'), (_backend, value) => {
        policy = value;
        return success;
      }),
    TRITONBACKEND_BackendArtifacts: () =>
      callback(three, (_backend, type, location) => {
        // The one type of artifact is a folder.
        raw.writeInt(type, 0);
        return answer(location, cString(folder));
      }),
  };
}

/**
 * A destructor may wait for a thread that logs, and a callback cannot be answered while we are in
 * dlclose or exit. So the checks log to a native function that takes nothing and returns 0.
 */
function silentLogging(): Functions {
  const nothing = findInLibc('sched_yield');
  return nothing
    ? { TRITONSERVER_LogIsEnabled: () => nothing, TRITONSERVER_LogMessage: () => nothing }
    : {};
}

export function standInForServer(job: PluginJob<TritonSetup> & Task): void {
  const messages = new Map<Pointer, string>();
  const functions = {
    ...generalFunctions(messages),
    ...unreadFunctions(),
    ...backendFunctions(job, messages),
    ...(job.task !== 'list' && silentLogging()),
  };
  const refuse = (name: string) =>
    callback(signature('pointer'), () => {
      recordUnsupported(name);
      return createError(errorNames.indexOf('Unsupported'), `${name} is not available in Opvet`);
    });
  // A library that the backend opens later may want functions that the backend does not.
  const rest = {
    soname: 'opvet-tritonserver',
    symbols: Object.keys(functions).map((name) => ({ name })),
  };
  loadStandIns([...job.standIns, rest], (name) => functions[name]?.() ?? refuse(name), job);
}
