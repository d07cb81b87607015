// The pointers that ONNX Runtime borrows from its caller, and those that it lends.
import type { LoanRow, MemoryRow } from './rows';

/** Classes of the C++ API, and the C API's table of functions, by how they hold their data. */
export const runtimeMemory = new Map<string, MemoryRow>([
  ['AllocatedStringPtr', { keeps: 'heap', lends: 'name' }],
  ['Value', { keeps: 'heap', lends: 'data' }],
  ['TypeInfo', { keeps: 'heap', lends: 'view' }],
  ['IoBinding', { keeps: 'heap' }],
  ['CustomOpApi', { keeps: 'view' }],
  ['OrtApi', { keeps: 'inline', lends: 'api' }],
]);

/** The one of them that is outside the C++ API's namespace. */
export const apiTable = 'OrtApi';

/** The first row that fits a call counts. Calls with `out` are of the C API. */
export const loanRows: LoanRow[] = [
  // The shape is copied, so only the data is borrowed.
  { name: 'CreateTensor', under: 'Value', takes: [5, 6], wraps: 1, gives: 'Value' },
  { name: 'CreateTensor', under: 'Experimental', takes: [3, 4], wraps: 0, gives: 'Value' },
  { name: 'CreateTensor', under: 'Value', takes: [3, 4], allocatedBy: 0, gives: 'Value' },
  { name: 'CreateTensorWithDataAsOrtValue', takes: [7], wraps: 1, out: 6 },
  { name: 'CreateTensorAsOrtValue', takes: [5], allocatedBy: 0, out: 4 },
  { name: 'ReleaseValue', takes: [1], frees: 0 },

  { name: 'GetTensor(Mutable)?(Raw)?Data', takes: [0], lends: ['object', 'data'] },
  { name: 'GetTensor(Mutable)?Data', takes: [2], lends: [0, 'data'], out: 1 },
  { name: 'At', takes: [1], on: 'data', reads: { object: 'buffer' } },

  {
    name: '(Get(Input|Output|OverridableInitializer|Producer|Graph)Name|GetDescription|GetDomain|LookupCustomMetadataMap|EndProfiling)Allocated',
    takes: [1, 2],
    gives: 'AllocatedStringPtr',
  },
  { name: 'Get(Input|Output)Name', takes: [2], allocates: 'name' },
  {
    name: 'SessionGet(Input|Output|OverridableInitializer)Name',
    takes: [4],
    allocates: 'name',
    out: 3,
  },
  { name: 'AllocatorFree', takes: [2], frees: 1 },
  { name: 'Free', takes: [2], frees: 1 },
  { name: 'Free', takes: [1], frees: 0 },

  { name: 'Get(Input|Output|OverridableInitializer)TypeInfo', takes: [1], gives: 'TypeInfo' },
  { name: 'Get(TypeInfo|SequenceElementType|MapValueType)', takes: [0], gives: 'TypeInfo' },
  // A Value has a method of the first name too, whose result owns what it describes.
  {
    name: 'Get(TensorTypeAndShape|SequenceType|MapType|OptionalType)Info',
    takes: [0],
    on: 'view',
    lends: ['object', 'view'],
  },
  {
    name: 'CastTypeInfoTo(Tensor|MapType|SequenceType|OptionalType)Info',
    takes: [2],
    lends: [0, 'view'],
    out: 1,
  },
  { name: 'ReleaseTypeInfo', takes: [1], frees: 0 },

  {
    name: 'Run',
    takes: [6],
    reads: { 1: 'name', 2: 'buffer', 4: 'name' },
    gives: 'Value',
    many: true,
  },
  { name: 'Run(Async)?', takes: [7, 9], reads: { 1: 'name', 2: 'buffer', 4: 'name', 5: 'buffer' } },
  { name: 'Run', takes: [8], reads: { 2: 'name', 3: 'buffer', 5: 'name' }, out: 7 },
  { name: 'Run', takes: [2], reads: { 1: 'buffer' } },
  { name: 'RunWithBinding', takes: [3], reads: { 2: 'buffer' } },

  { name: 'Bind(In|Out)put', takes: [2], reads: { 0: 'name' }, binds: ['object', 0, 1] },
  { name: 'Bind(In|Out)put', takes: [3], reads: { 1: 'name' }, binds: [0, 1, 2] },
  { name: 'ClearBound(In|Out)puts', takes: [0], unbinds: 'object' },
  { name: 'ClearBound(In|Out)puts', takes: [1], unbinds: 0 },
];

/** Calls that lend a name or a view. They are few, so a function with one is always run. */
export const describingWords = new Set(
  `GetInputNameAllocated GetOutputNameAllocated GetOverridableInitializerNameAllocated
  LookupCustomMetadataMapAllocated GetProducerNameAllocated GetGraphNameAllocated
  GetDescriptionAllocated GetDomainAllocated EndProfilingAllocated GetInputName GetOutputName
  SessionGetInputName SessionGetOutputName GetInputTypeInfo GetOutputTypeInfo GetTypeInfo
  CastTypeInfoToTensorInfo`.split(/\s+/),
);

/** A function that has one of these words may make a loan to or from the runtime. */
export const lendingWords = new Set([
  ...describingWords,
  ...`CreateTensor CreateTensorWithDataAsOrtValue CreateTensorAsOrtValue GetTensorData
  GetTensorMutableData GetTensorRawData GetTensorMutableRawData`.split(/\s+/),
]);

/** A function with one of these may return a tensor that does not own its data. */
export const sharingWords = new Set(['CreateTensor', 'GetOutputValues']);

/** A function that has one of these may give the runtime a name or a tensor to read. */
export const readingWords = new Set(['Run', 'RunAsync', 'RunWithBinding', 'BindInput']);

/** These show that a file runs a session or makes a kernel, where `Run` alone is too common. */
export const borrowerMarks = ['RunOptions', 'OrtValue', 'CreateKernel', 'OrtKernelInfo'];

/** Shows that a file has an allocator that can end, unlike the default one. */
export const ownAllocator = /(::|Release|Create)Allocator\b/;
