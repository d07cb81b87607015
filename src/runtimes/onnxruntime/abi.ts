// ONNX Runtime's C interface. A test holds these tables against the real headers.

/** Indexes into OrtApi, a table of function pointers that releases only append to. */
export const apiSlots = {
  CreateStatus: 0,
  GetErrorCode: 1,
  GetErrorMessage: 2,
  CreateEnv: 3,
  CreateSession: 7,
  CreateSessionFromArray: 8,
  Run: 9,
  CreateSessionOptions: 10,
  EnableCpuMemArena: 18,
  DisableCpuMemArena: 19,
  SetSessionLogSeverityLevel: 22,
  SetSessionGraphOptimizationLevel: 23,
  SetIntraOpNumThreads: 24,
  CreateCustomOpDomain: 26,
  CustomOpDomain_Add: 27,
  AddCustomOpDomain: 28,
  RegisterCustomOpsLibrary: 29,
  SessionGetOutputCount: 31,
  SessionGetOutputTypeInfo: 34,
  SessionGetOutputName: 37,
  CreateTensorAsOrtValue: 48,
  CreateTensorWithDataAsOrtValue: 49,
  IsTensor: 50,
  GetTensorMutableData: 51,
  FillStringTensor: 52,
  GetStringTensorDataLength: 53,
  GetStringTensorContent: 54,
  CastTypeInfoToTensorInfo: 55,
  GetTensorElementType: 60,
  GetDimensionsCount: 61,
  GetDimensions: 62,
  GetTensorTypeAndShape: 65,
  CreateMemoryInfo: 68,
  CreateCpuMemoryInfo: 69,
  AllocatorAlloc: 75,
  AllocatorFree: 76,
  GetAllocatorWithDefaultOptions: 78,
  KernelContext_GetInput: 90,
  KernelContext_GetOutput: 91,
  ReleaseEnv: 92,
  ReleaseStatus: 93,
  ReleaseMemoryInfo: 94,
  ReleaseSession: 95,
  ReleaseValue: 96,
  ReleaseTypeInfo: 98,
  ReleaseTensorTypeAndShapeInfo: 99,
  ReleaseSessionOptions: 100,
  ReleaseCustomOpDomain: 101,
  GetAvailableProviders: 125,
  FillStringTensorElement: 129,
  AddSessionConfigEntry: 130,
  CreateAllocator: 131,
  ReleaseAllocator: 132,
  CreateOpAttr: 211,
  CreateOp: 213,
  RegisterCustomOpsLibrary_V2: 228,
  RegisterCustomOpsUsingFunction: 229,
  HasSessionConfigEntry: 237,
  GetSessionConfigEntry: 238,
  Logger_LogMessage: 247,
  Logger_GetLoggingSeverityLevel: 248,
  GetBuildInfoString: 254,
  GetModelEditorApi: 291,
  GetCompileApi: 294,
  CreateKeyValuePairs: 295,
  AddKeyValuePair: 296,
  GetKeyValue: 297,
  ReleaseKeyValuePairs: 300,
  RegisterExecutionProviderLibrary: 301,
  UnregisterExecutionProviderLibrary: 302,
  GetEpDevices: 303,
  SessionOptionsAppendExecutionProvider_V2: 304,
  HardwareDevice_Type: 307,
  HardwareDevice_Vendor: 309,
  EpDevice_EpName: 312,
  EpDevice_Device: 316,
  GetEpApi: 317,
  CreateMemoryInfo_V2: 320,
} as const;

export type ApiFunction = keyof typeof apiSlots;

/** Nothing tells the table's length at run time. It has 415 slots in 1.24. */
export const mostApiSlots = 768;

export function apiFunctionName(slot: number): string {
  const known = Object.entries(apiSlots).find(([, index]) => index === slot);
  return known ? `OrtApi::${known[0]}` : `function ${slot} of OrtApi`;
}

/** The version that Opvet claims when no runtime is present. Some plugins parse it. */
export const claimedVersion = '1.30.0';

/** The fields of OrtCustomOp. One exists only when the `version` at offset 0 is at least `since`. */
export const customOpFields = {
  CreateKernel: { offset: 8, since: 1 },
  GetName: { offset: 16, since: 1 },
  GetExecutionProviderType: { offset: 24, since: 1 },
  GetInputType: { offset: 32, since: 1 },
  GetInputTypeCount: { offset: 40, since: 1 },
  GetOutputType: { offset: 48, since: 1 },
  GetOutputTypeCount: { offset: 56, since: 1 },
  KernelCompute: { offset: 64, since: 1 },
  KernelDestroy: { offset: 72, since: 1 },
  GetInputCharacteristic: { offset: 80, since: 8 },
  GetOutputCharacteristic: { offset: 88, since: 8 },
  GetInputMemoryType: { offset: 96, since: 13 },
  GetVariadicInputMinArity: { offset: 104, since: 14 },
  GetVariadicInputHomogeneity: { offset: 112, since: 14 },
  GetVariadicOutputMinArity: { offset: 120, since: 14 },
  GetVariadicOutputHomogeneity: { offset: 128, since: 14 },
  CreateKernelV2: { offset: 136, since: 16 },
  KernelComputeV2: { offset: 144, since: 16 },
  InferOutputShapeFn: { offset: 152, since: 17 },
  GetStartVersion: { offset: 160, since: 17 },
  GetEndVersion: { offset: 168, since: 17 },
  GetMayInplace: { offset: 176, since: 18 },
  ReleaseMayInplace: { offset: 184, since: 18 },
  GetAliasMap: { offset: 192, since: 18 },
  ReleaseAliasMap: { offset: 200, since: 18 },
} as const;

export type CustomOpField = keyof typeof customOpFields;

/**
 * Where a lite operator keeps the user's function, with libstdc++. Its name, a std::string, comes
 * straight after OrtCustomOp, whose size depends on the header. The other offsets count from the name.
 */
export const liteOperatorLayout = {
  nameAt: { least: 152, most: 256 },
  nameLength: 8,
  inputTypes: { begin: 64, end: 72 },
  functions: (apiVersion: number) => (apiVersion < 17 ? [112] : [128, 136]),
  size: 144,
};

export const errorCodes = { fail: 1, invalidArgument: 2, notImplemented: 9 };
export const defaultProvider = 'CPUExecutionProvider';
export const openOpsetEnd = 2 ** 31 - 1;

/** By OrtCustomOpInputOutputCharacteristic. */
export const arities = ['required', 'optional', 'variadic'] as const;

/** By ONNXTensorElementDataType. An operator uses 0, "undefined", to accept any type. */
// prettier-ignore
export const elementTypes = [
  'any', 'float', 'uint8', 'int8', 'uint16', 'int16', 'int32', 'int64', 'string', 'bool', 'float16',
  'double', 'uint32', 'uint64', 'complex64', 'complex128', 'bfloat16', 'float8e4m3fn',
  'float8e4m3fnuz', 'float8e5m2', 'float8e5m2fnuz', 'uint4', 'int4', 'float4e2m1', 'uint2', 'int2',
];

/** A type that has no name here goes by its number. */
export function elementCode(type: string): number {
  return elementTypes.includes(type) ? elementTypes.indexOf(type) : Number(type);
}
