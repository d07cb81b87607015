// Which libraries and symbols belong to PyTorch, Python and the GPU toolkits.
import type { Binary, Import } from '../../data/binary';

const ownLibrary =
  /^(lib)?(torch|c10|shm|caffe2)(_(cpu|cuda\w*|hip|xpu|python|global_deps|nvrtc))?\./;
const toolkitLibrary =
  /^lib(cuda|cudart|cublas(Lt)?|cudnn\w*|cufft|curand|cusolver|cusparse(Lt)?|nccl|nvrtc|nvToolsExt|nvjpeg|amdhip64)[.-]/;

export const isTorchLibrary = (soname: string) => ownLibrary.test(soname);

/** What a process has once it has imported PyTorch. Its packages bring the GPU toolkit. */
export const isHostLibrary = (soname: string) =>
  isTorchLibrary(soname) || toolkitLibrary.test(soname) || soname.startsWith('libpython');

/** The two that the probe really loads. */
export const isCoreLibrary = (soname: string) => /^lib(torch_cpu|c10)\./.test(soname);
export const isGpuPart = (soname: string) => /^lib(torch|c10)_(cuda|hip|xpu)/.test(soname);
export const isCudaRuntime = (soname: string) => /^libcudart\./.test(soname);

/** A name in one of PyTorch's own namespaces, and not one that only takes its types. */
const cxxName = /^_Z(T[VISWH]|GV|Thn?\d+_)?Z?N[KRO]*(3c10|2at|5torch|6caffe2)/;
const stableName = /^(aoti_torch|torch)_/;
const pythonName = /^_?Py|^_Z.*(pybind11|THP|7_object)|^THP/;
const toolkitName =
  /^(__)?(cuda|hip)[A-Z]|^cu(blas|dnn|fft|rand|solver|sparse)?[A-Z]|^(nccl|nvrtc|nvtx|nvjpeg)[A-Z]/;

export const hostSymbols = new RegExp(
  [cxxName, stableName, pythonName, toolkitName].map(({ source }) => source).join('|'),
);

export const isTorchSymbol = ({ name }: Import) => cxxName.test(name) || stableName.test(name);
export const isPythonSymbol = ({ name }: Import) => pythonName.test(name) || /6python/.test(name);
export const isGpuSymbol = ({ name }: Import) => /cuda|hip|xpu|nccl|cudnn/i.test(name);

/** Whether it keeps to the C functions of the stable ABI. */
export const isStable = ({ imports }: Binary) =>
  imports.some(({ name }) => stableName.test(name)) &&
  !imports.some(({ name, weak }) => !weak && cxxName.test(name));

const registrar =
  /^(_ZN5torch7Library|_ZNO?3c1017RegisterOperators|(aoti_)?torch_library_)|@Library@torch@@/;

export const registersOperators = ({ imports }: Binary) =>
  imports.some(({ name }) => registrar.test(name));
