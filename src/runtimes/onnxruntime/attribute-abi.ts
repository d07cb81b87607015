// The part of ONNX Runtime's C interface that a kernel meets as it is created. A test holds it against the real headers.

/** Indexes into OrtApi. */
export const creationSlots = {
  CreateTensorAsOrtValue: 48,
  IsTensor: 50,
  GetTensorMutableData: 51,
  CastTypeInfoToTensorInfo: 55,
  GetOnnxTypeFromTypeInfo: 56,
  CreateTensorTypeAndShapeInfo: 57,
  SetTensorElementType: 58,
  SetDimensions: 59,
  GetTensorElementType: 60,
  GetDimensionsCount: 61,
  GetDimensions: 62,
  GetSymbolicDimensions: 63,
  GetTensorShapeElementCount: 64,
  GetTensorTypeAndShape: 65,
  GetTypeInfo: 66,
  GetValueType: 67,
  AllocatorAlloc: 75,
  AllocatorFree: 76,
  GetAllocatorWithDefaultOptions: 78,
  KernelInfoGetAttribute_float: 85,
  KernelInfoGetAttribute_int64: 86,
  KernelInfoGetAttribute_string: 87,
  ReleaseValue: 96,
  ReleaseTypeInfo: 98,
  ReleaseTensorTypeAndShapeInfo: 99,
  KernelInfoGetAttributeArray_float: 162,
  KernelInfoGetAttributeArray_int64: 163,
  CopyKernelInfo: 217,
  ReleaseKernelInfo: 218,
  KernelInfo_GetInputCount: 230,
  KernelInfo_GetOutputCount: 231,
  KernelInfo_GetInputName: 232,
  KernelInfo_GetOutputName: 233,
  KernelInfo_GetInputTypeInfo: 234,
  KernelInfo_GetOutputTypeInfo: 235,
  KernelInfoGetAttribute_tensor: 236,
  KernelInfo_GetNodeName: 244,
  KernelInfo_GetLogger: 245,
  Logger_LogMessage: 247,
  Logger_GetLoggingSeverityLevel: 248,
  KernelInfoGetConstantInput_tensor: 249,
  ShapeInferContext_GetInputCount: 267,
  ShapeInferContext_GetInputTypeShape: 268,
  ShapeInferContext_GetAttribute: 269,
  ShapeInferContext_SetOutputTypeShape: 270,
  SetSymbolicDimensions: 271,
  ReadOpAttr: 272,
  OpAttr_GetTensorAttributeAsOrtValue: 362,
  OpAttr_GetType: 363,
  OpAttr_GetName: 364,
  GetTensorData: 378,
  TensorTypeAndShape_HasShape: 390,
  KernelInfo_GetOperatorDomain: 392,
  KernelInfo_GetOperatorType: 393,
  KernelInfo_GetOperatorSinceVersion: 394,
} as const;

export type CreationFunction = keyof typeof creationSlots;

/** By OrtOpAttrType. */
// prettier-ignore
export const attributeTypeCodes = [
  'undefined', 'int', 'ints', 'float', 'floats', 'string', 'strings', 'graph', 'tensor',
] as const;

/** The offsets of OrtAllocator's fields, and a size with room for those of later releases. */
export const allocatorFields = { version: 0, Alloc: 8, Free: 16, Info: 24 };
export const allocatorSize = 128;

/** ONNX_TYPE_TENSOR. */
export const tensorValueType = 1;
/** ORT_LOGGING_LEVEL_FATAL. */
export const fatalLogLevel = 4;
