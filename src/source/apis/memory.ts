// How the classes of the standard library and of common array libraries hold their data.
import type { MemoryRow } from './rows';

const texts =
  /^(w?string|u(8|16|32)string|basic_string|path|CString[AW]?|FString|PathString|QString)$/;
const views =
  /(^|_)(view|span|ref|map|iterator|ptr|handle)(_t)?$|(View|Span|Ref|Map|Ptr|Handle|Slice|Proxy|Block|Iterator|Accessor)\w{0,2}$|^(reference_wrapper|initializer_list|buffer_info)$|^_?(Input|Output)+Array/;
const counted =
  /^(U?Mat([1-4][a-z]|_)?|GpuMat|Mat_|NDArray|ndarray|array_t|QImage|QByteArray|QVector|shared_ptr|Q?T?SharedP\w+)$/;
const countingNamespaces = /^(torch|at|c10|ov|tensorflow|tf|paddle|py|pybind11|nb|af|Napi|v8)$/;
const matrices =
  /^((Row)?Vector|Matrix|Array)(X{1,2}|[1-4X]{1,2})c?[ifd]$|^(xarray|xtensor|valarray)$/;
const matrixNamespaces = /^(Eigen|arma|xt)$/;

/** The first row that fits a name and its namespace counts. */
const rows: [fits: (name: string, namespace: string) => boolean, row: MemoryRow][] = [
  [(name) => texts.test(name), { keeps: 'inline', isText: true }],
  [(name) => /^(vector|InlinedVector)$/.test(name), { keeps: 'heap', relocates: true }],
  [
    (name) => /^(list|deque|queue|stack|(unordered_)?(multi)?(map|set)|unique_ptr)$/.test(name),
    { keeps: 'heap' },
  ],
  [(name) => counted.test(name), { keeps: 'shared' }],
  [(name) => views.test(name), { keeps: 'view' }],
  [(_, namespace) => countingNamespaces.test(namespace), { keeps: 'shared' }],
  [(name, namespace) => matrices.test(name) || matrixNamespaces.test(namespace), { keeps: 'heap' }],
  [(name) => /^(array|optional)$/.test(name), { keeps: 'heap' }],
  [(name) => /^(pair|tuple)$/.test(name), { keeps: 'heap', isTuple: true }],
];

export function libraryMemory(name: string, namespace = ''): MemoryRow | undefined {
  return rows.find(([fits]) => fits(name, namespace))?.[1];
}

/** Names that, when called, surely make an object of one of those classes. */
export const calledClasses =
  /^(w?string(_view)?|U?Mat([1-4][a-z]|_)?|(Tensor)?Map|((Row)?Vector|Matrix|Array)X+[ifd])$/;

/** What a field that points at its object's data tends to be called. */
export const pointerFields = /data|ptr|buf|mem|pixels|values/i;

/** Members that give a pointer to their object's data. */
export const pointerMembers = /^(data|c_str|get|ptr|data_ptr|mutable_data|memptr|constData)$/;

/** Methods of a matrix that give another over the same data. */
export const sharingMethods =
  /^(reshape|row|col|rowRange|colRange|view|squeeze|unsqueeze|flatten|contiguous|detach|to|cpu)$/;

/** Methods that give a new object with data of its own, and how that holds it. */
export const copyingMethods: [names: RegExp, row: MemoryRow][] = [
  [/^(str|substr|(generic_)?(w|u8)?string|toStdW?String)$/, { keeps: 'inline', isText: true }],
  [/^(clone|toUtf8|toLocal8Bit|toLatin1)$/, { keeps: 'shared' }],
  [/^eval$/, { keeps: 'heap' }],
];

/** Methods of a matrix that give a formula, which becomes a new matrix where one is needed. */
export const matrixExpressions = /^(transpose|t|cast|normalized|inverse|adjoint|cwise[A-Z]\w*)$/;

/** Functions of those libraries that do the same. */
export const copyingFunctions: [names: RegExp, row: MemoryRow][] = [
  [/^to_w?string$/, { keeps: 'inline', isText: true }],
  [/^(blobFromImages?|imread|imdecode)$/, { keeps: 'shared' }],
  // OpenCV writes these into the matrix that they are assigned to.
  [/^(zeros|ones|Zero|Ones|Random|Constant)$/, { keeps: 'heap' }],
];

export const allocations = /^(malloc|calloc|aligned_alloc|_aligned_malloc|_?(str|wcs)dup)$/;
export const deallocations = /^(free|_aligned_free|cudaFree(Host)?)$/;
