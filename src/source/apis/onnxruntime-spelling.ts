// How ONNX Runtime's headers, types, constants and macros are recognised in text.

/** The namespace of the C++ API. */
export const apiNamespace = 'Ort';

/** Before the name of a class, these make a view that owns nothing. */
export const viewPrefixes = ['Unowned', 'Const'];
export const viewPrefix = new RegExp(`^(${viewPrefixes.join('|')})`);

/** What the names of OrtApi's members, and of the C++ API's methods, look like. */
export const apiFunctionName = /^[A-Z]/;

export const releasePrefix = 'Release';

/** Any of these shows that a file has to do with the runtime. */
export const runtimeMarks = `Ort OrtApi OrtApiBase OrtGetApiBase OrtEnv OrtSession OrtStatus
  OrtSessionOptions OrtCustomOp OrtCustomOpDomain onnxruntime_c_api onnxruntime_cxx_api
  ORT_LOGGING_LEVEL_VERBOSE ORT_LOGGING_LEVEL_INFO ORT_LOGGING_LEVEL_WARNING
  ORT_LOGGING_LEVEL_ERROR ORT_LOGGING_LEVEL_FATAL RegisterCustomOpsLibrary`.split(/\s+/);

/** The files that declare the API, and the text that is analysed in place of each. */
export const apiHeaders = {
  name: /^(experimental_)?onnxruntime_\w*(api|inline|lite_custom_op)\w*\.h$/,
  standIn: 'OrtApi',
};

/** Finds one of the runtime's constants in a stretch of code. */
export const apiConstant = /\bORT_[A-Z_]+\b/;

/** Macros that the parser would stumble on, and that bear on no lifetime. */
export const annotationMacros = /\b(?:NO_EXCEPTION|ORT_MUST_USE_RESULT|ORT_TRY)\b/;

export const logLevels = {
  /** An argument that starts so is taken for a level. */
  likelyPrefix: 'ORT_LOGGING',
  /** Two that start so are enumerators, and can be told apart. */
  enumeratorPrefix: 'ORT_LOGGING_LEVEL_',
  byDefault: 'ORT_LOGGING_LEVEL_WARNING',
};

/** The function that the runtime looks up in a plugin. */
export const entryPoint = {
  name: 'RegisterCustomOps',
  /** What each parameter points at. */
  parameters: ['OrtSessionOptions', 'OrtApiBase'],
  /** Types that are known to be no alias of a parameter's. */
  knownTypes: /^(Ort[A-Z]\w*|SessionOptions)$/,
  /** Headers that do not declare it. */
  silentHeaders: /onnxruntime_\w+\.h$/,
  /** Macros that do not give it C linkage. */
  macrosWithoutLinkage: /^ORT_(API_CALL|EXPORT)$/,
};
