// What a kernel may use as it is created, besides attributes, when there is no real runtime.
import { elementCount } from '../../../data/tensor';
import { errorCodes } from '../../../runtimes/onnxruntime/abi';
import {
  allocatorFields,
  allocatorSize,
  fatalLogLevel,
  tensorValueType,
} from '../../../runtimes/onnxruntime/attribute-abi';
import { elementCodes } from '../../../runtimes/onnxruntime/carrier';
import { cString, slotOf } from '../../memory';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import { libc } from '../../system/libc';
import { success } from '../api';
import type { Api } from '../api';
import type { MadeUpNode } from './node';
import { asInt, int64Bytes, pointerFunction, write, writeSized } from './table';
import type { Bodies } from './table';

/** Stands for a tensor, for its type, and for its type and shape. */
interface Described {
  type: number;
  shape: number[];
  data?: Pointer;
}

/** Of complex128. */
const widestElement = 16;
const mostDimensions = 64;

const nothing = () => undefined;

const readShape = (sizes: Pointer, rank: Pointer) =>
  Array.from({ length: Math.min(Number(rank), mostDimensions) }, (_, index) =>
    Number(BigInt.asIntN(64, raw.readPointer(slotOf(sizes, index)))),
  );

function allocatorFunctions(): Bodies {
  const allocator = raw.allocate(allocatorSize);
  const set = (field: keyof typeof allocatorFields, value: Pointer) =>
    raw.writePointer(allocator + BigInt(allocatorFields[field]), value);
  const release = (_allocator: Pointer, block: Pointer) => libc.free(block);
  set('version', 1n);
  set('Free', pointerFunction(release));
  set(
    'Alloc',
    pointerFunction((_allocator, size) => libc.allocate(Number(size))),
  );
  return {
    GetAllocatorWithDefaultOptions: (out) => raw.writePointer(out, allocator),
    AllocatorAlloc: (_allocator, size, out) => raw.writePointer(out, libc.allocate(Number(size))),
    AllocatorFree: release,
  };
}

function tensorFunctions(
  make: (value: Described, out: Pointer) => void,
  of: (handle: Pointer) => Described,
): Bodies {
  const noName = cString('');
  const same = (handle: Pointer, out: Pointer) => raw.writePointer(out, handle);
  const isTensor = (_handle: Pointer, out: Pointer) => raw.writeInt(out, tensorValueType);
  function dataOf(handle: Pointer, out: Pointer): void {
    const tensor = of(handle);
    tensor.data ??= raw.allocate(Math.max(elementCount(tensor.shape), 1) * widestElement);
    raw.writePointer(out, tensor.data);
  }
  return {
    CreateTensorAsOrtValue: (_allocator, sizes, rank, type, out) =>
      make({ type: asInt(type), shape: readShape(sizes, rank) }, out),
    CreateTensorTypeAndShapeInfo: (out) => make({ type: 0, shape: [] }, out),
    GetTensorMutableData: dataOf,
    GetTensorData: dataOf,
    IsTensor: isTensor,
    GetValueType: isTensor,
    GetOnnxTypeFromTypeInfo: isTensor,
    GetTypeInfo: same,
    GetTensorTypeAndShape: same,
    CastTypeInfoToTensorInfo: same,
    TensorTypeAndShape_HasShape: () => 1n,
    GetTensorElementType: (info, out) => raw.writeInt(out, of(info).type),
    GetDimensionsCount: (info, out) => write(out, int64Bytes([of(info).shape.length])),
    GetDimensions: (info, out, room) =>
      write(out, int64Bytes(of(info).shape.slice(0, Number(room)))),
    GetTensorShapeElementCount: (info, out) =>
      write(out, int64Bytes([elementCount(of(info).shape)])),
    GetSymbolicDimensions(info, out, room) {
      for (const index of of(info).shape.slice(0, Number(room)).keys())
        raw.writePointer(slotOf(out, index), noName);
    },
    SetTensorElementType: (info, type) => void (of(info).type = asInt(type)),
    SetDimensions: (info, sizes, rank) => void (of(info).shape = readShape(sizes, rank)),
    SetSymbolicDimensions: nothing,
    ReleaseValue: nothing,
    ReleaseTypeInfo: nothing,
    ReleaseTensorTypeAndShapeInfo: nothing,
  };
}

export function imitatedObjects(api: Api, node: () => MadeUpNode): Bodies {
  // Handles are numbered, and are kept for as long as the attempt's node is.
  const objects = new WeakMap<MadeUpNode, Described[]>();
  function make(value: Described, out: Pointer): void {
    const own = objects.get(node()) ?? [];
    objects.set(node(), own);
    raw.writePointer(out, BigInt(own.push(value)));
  }
  const of = (handle: Pointer) =>
    objects.get(node())?.[Number(handle) - 1] ?? { type: 0, shape: [] };

  const codes = (side: 'inputs' | 'outputs') => elementCodes(node().operator[side]);
  const outOfRange = () => api.failure(errorCodes.invalidArgument, 'The index is out of range.');
  const text = (value: string, out: Pointer, size: Pointer) =>
    writeSized(api, Buffer.from(`${value}\0`), { out, size });
  const count = (side: 'inputs' | 'outputs') => (_info: Pointer, out: Pointer) =>
    write(out, int64Bytes([codes(side).length]));
  const name =
    (side: 'inputs' | 'outputs') =>
    (_info: Pointer, index: Pointer, out: Pointer, size: Pointer) =>
      index < codes(side).length ? text(`${side}${index}`, out, size) : outOfRange();
  const typeInfo =
    (side: 'inputs' | 'outputs') => (_info: Pointer, index: Pointer, out: Pointer) => {
      const type = codes(side)[Number(index)];
      if (type === undefined) return outOfRange();
      make({ type, shape: node().inputShape() }, out);
      return success;
    };
  return {
    ...allocatorFunctions(),
    ...tensorFunctions(make, of),
    KernelInfo_GetInputCount: count('inputs'),
    KernelInfo_GetOutputCount: count('outputs'),
    KernelInfo_GetInputName: name('inputs'),
    KernelInfo_GetOutputName: name('outputs'),
    KernelInfo_GetInputTypeInfo: typeInfo('inputs'),
    KernelInfo_GetOutputTypeInfo: typeInfo('outputs'),
    KernelInfo_GetNodeName: (_info, out, size) => text(node().operator.name, out, size),
    KernelInfo_GetOperatorType: (_info, out, size) => text(node().operator.name, out, size),
    KernelInfo_GetOperatorDomain: (_info, out, size) => text(node().operator.domain, out, size),
    KernelInfo_GetOperatorSinceVersion: (_info, out) =>
      raw.writeInt(out, node().operator.details.opset.start),
    CopyKernelInfo(info, out) {
      node().infoCopies++;
      raw.writePointer(out, info);
    },
    ReleaseKernelInfo(info) {
      if (info) node().infoCopies--;
    },
    KernelInfo_GetLogger: (info, out) => raw.writePointer(out, info),
    Logger_GetLoggingSeverityLevel: (_logger, out) => raw.writeInt(out, fatalLogLevel),
    Logger_LogMessage: nothing,
  };
}
