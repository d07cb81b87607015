// What ONNX Runtime needs before other calls: an Env, and in the C++ API a pointer to the C API.

/** Providers that are libraries of their own. Loading one writes to the Env's logger. */
const loadedProviders = `CUDA CUDA_V2 TensorRT TensorRT_V2 Tensorrt OpenVINO OpenVINO_V2 ROCM
  MIGraphX Dnnl CANN VitisAI`.split(/\s+/);

/** As a method of the C++ API, a member of OrtApi, and a function. */
const appendPrefixes = ['', 'SessionOptions', 'OrtSessionOptions'];

export interface LoggingRow {
  /** It logs only if this argument, counted from the end, repeats that of an earlier call. */
  repeatedKeyAt?: number;
}

/** Calls that are given no Env, but throw if there is none to log to. */
export const loggingCalls = new Map<string, LoggingRow>([
  ...appendPrefixes.flatMap((prefix) =>
    loadedProviders.map((name) => [`${prefix}AppendExecutionProvider_${name}`, {}] as const),
  ),
  ['AddConfigEntry', { repeatedKeyAt: -2 }],
  ['AddSessionConfigEntry', { repeatedKeyAt: -2 }],
]);

/** Code that may create an Env. A pointer, a reference, an empty holder and a null do not. */
export const envCreation = {
  words: ['Env', 'OrtEnv'],
  pattern: /\bCreateEnv\w*|\bEnv\b(?!\s*[*&]|\s*>\s*\w+\s*;|(\s+\w+)?\s*[{(=]\s*(nullptr|NULL)\b)/,
};

/** Calls that only read the Env that they are given. */
export const envReaders = /^(Session|CreateSession\w*|ReleaseEnv)$/;

/** Names of the API, which start nothing behind the caller's back. */
export const apiName = /^Ort|^ORT_|^(Env|InitApi|ReleaseEnv|CreateEnv\w*)$/;

/** With `macro` defined, the C++ API calls through a null pointer until `call` has run. */
export const manualInit = {
  macro: 'ORT_API_MANUAL_INIT',
  call: 'InitApi',
  /** Functions and classes, beside those of the resources, that call through it at once. */
  users: new Set(
    `GetApi GetAvailableProviders AllocatorWithDefaultOptions MemoryInfo CreateCpu RunOptions
    ThreadingOptions CreateTensor`.split(/\s+/),
  ),
};

/** A function with one of these is followed, though it names no resource. */
export const setUpWords = new Set([...loggingCalls.keys(), manualInit.call]);
