// The names, fixed by ONNX Runtime, MXNet and the operating system, that the analysis knows.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const entryName = 'RegisterCustomOps';

export const libraryOpens = words(`dlopen dlmopen LoadLibrary LoadLibraryA LoadLibraryW
  LoadLibraryEx LoadLibraryExA LoadLibraryExW LoadPackagedLibrary`);
export const libraryCloses = words('dlclose FreeLibrary');
export const symbolLookups = words('dlsym dlvsym GetProcAddress');

/** Members of OrtApi that begin a lifetime or tie two together. */
export const runtimeAcquires = words(`CreateEnv CreateEnvWithCustomLogger CreateEnvWithOptions
  CreateEnvWithGlobalThreadPools CreateEnvWithCustomLoggerAndGlobalThreadPools
  CreateSession CreateSessionFromArray CreateSessionWithPrepackedWeightsContainer
  CreateSessionFromArrayWithPrepackedWeightsContainer RegisterCustomOpsLibrary
  CreateCustomOpDomain CustomOpDomain_Add AddCustomOpDomain`);
export const runtimeReleases = words(`ReleaseEnv ReleaseSession ReleaseCustomOpDomain
  UnregisterExecutionProviderLibrary`);

/** Classes of the C++ API. Other libraries use these names too. */
export const runtimeClasses = words('Env Session CustomOpDomain');
export const runtimeHandles = words('OrtEnv OrtSession OrtCustomOpDomain');

/** Any of these shows that a file has to do with ONNX Runtime. */
export const runtimeMarks = words(`Ort OrtApi OrtApiBase OrtGetApiBase OrtEnv OrtSession OrtStatus
  OrtSessionOptions OrtCustomOp OrtCustomOpDomain onnxruntime_c_api onnxruntime_cxx_api
  ORT_LOGGING_LEVEL_VERBOSE ORT_LOGGING_LEVEL_INFO ORT_LOGGING_LEVEL_WARNING
  ORT_LOGGING_LEVEL_ERROR ORT_LOGGING_LEVEL_FATAL RegisterCustomOpsLibrary`);

/** Calls that leave the process with a pointer to the caller's code. */
export const hookCalls = words(`pthread_create pthread_key_create tss_create thrd_create
  signal sigaction on_exit detach`);

/** The symbols through which a host reads an MXNet extension's registrations, and their macros. */
export const mxnetRegistration = /^(_(op|part|pass)Reg(Size|Get)|MXLIB_(OP|PART|PASS)REG\w+_STR)$/;

/** Descriptors are left out: they are plain host memory, and need no device. */
export const deviceRelease =
  /^(cu|hip|roc|miopen|nccl|acl|nvjpeg|cl|ze)[a-zA-Z_]*(Destroy|destroy|Free|Release)(?!\w*Descriptor)/;

export function hasAny(found: ReadonlySet<string>, ...lists: ReadonlySet<string>[]): boolean {
  for (const list of lists) for (const word of list) if (found.has(word)) return true;
  return false;
}
