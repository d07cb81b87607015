// The functions through which attributes are read. They answer from a made-up node, with or without a real runtime.
import type { AttributeType } from '../../../data/operator';
import { elementTypes, errorCodes } from '../../../runtimes/onnxruntime/abi';
import { attributeTypeCodes } from '../../../runtimes/onnxruntime/attribute-abi';
import { elementCodes } from '../../../runtimes/onnxruntime/carrier';
import { cString, outputs, pointerTable, readMessage } from '../../memory';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import { success } from '../api';
import type { Api } from '../api';
import type { MadeUpNode } from './node';
import { asInt, bytesOf, int64Bytes, invoke, write, writeSized } from './table';
import type { Bodies } from './table';
import { attributeTypes } from './values';
import type { Value } from './values';

const float = elementTypes.indexOf('float');

function bytesFor(type: AttributeType, value: Value['value']): Uint8Array {
  if (typeof value === 'string') return Buffer.from(`${value}\0`);
  const numbers = [value].flat();
  return type.startsWith('int') ? int64Bytes(numbers) : bytesOf(Float32Array.from(numbers));
}

const sizesOf = (shape: number[]) => pointerTable([...shape.map(BigInt), 0n]);

/** Made through the table, so that a real runtime's functions can read it. */
function makeTensor(api: Api, type: number, shape: number[], bytes: Uint8Array, out: Pointer) {
  const { allocator, data } = outputs(['allocator', 'data']);
  invoke(api, 'GetAllocatorWithDefaultOptions', allocator);
  const from = raw.readPointer(allocator);
  invoke(api, 'CreateTensorAsOrtValue', from, sizesOf(shape), shape.length, type, out);
  invoke(api, 'GetTensorMutableData', raw.readPointer(out), data);
  write(raw.readPointer(data), bytes);
}

const absent = (api: Api) => api.failure(errorCodes.fail, 'The node has no such attribute.');

function readTensor(api: Api, node: MadeUpNode, name: string, out: Pointer): Pointer {
  const value = node.read(name, 'tensor');
  if (!Array.isArray(value)) return absent(api);
  makeTensor(api, float, [value.length], bytesFor('tensor', value), out);
  return success;
}

export function kernelAnswers(api: Api, node: () => MadeUpNode): Bodies {
  const single = (type: AttributeType) => (_info: Pointer, name: Pointer, out: Pointer) => {
    const value = node().read(readMessage(name), type);
    if (value === undefined) return absent(api);
    write(out, bytesFor(type, value));
    return success;
  };
  const sized =
    (type: AttributeType) => (_info: Pointer, name: Pointer, out: Pointer, size: Pointer) => {
      const value = node().read(readMessage(name), type);
      if (value === undefined) return absent(api);
      const count = Array.isArray(value) ? value.length : undefined;
      return writeSized(api, bytesFor(type, value), { out, size, count });
    };
  return {
    KernelInfoGetAttribute_float: single('float'),
    KernelInfoGetAttribute_int64: single('int'),
    KernelInfoGetAttribute_string: sized('string'),
    KernelInfoGetAttributeArray_float: sized('floats'),
    KernelInfoGetAttributeArray_int64: sized('ints'),
    KernelInfoGetAttribute_tensor: (_info, name, _allocator, out) =>
      readTensor(api, node(), readMessage(name), out),
    KernelInfoGetConstantInput_tensor(_info, index, isConstant, out) {
      const type = elementCodes(node().operator.inputs)[Number(index)];
      const isGiven = type !== undefined && node().hasConstantInputs();
      raw.writeInt(isConstant, Number(isGiven));
      if (!isGiven) return;
      const shape = node().inputShape().fill(1);
      const one = type === float ? bytesFor('float', 1) : Uint8Array.of(1);
      makeTensor(api, type, shape, elementTypes[type] === 'string' ? Uint8Array.of() : one, out);
    },
  };
}

/** The handle of an attribute is its name. */
export function inferenceAnswers(api: Api, node: () => MadeUpNode): Bodies {
  const invalid = (text: string) => api.failure(errorCodes.invalidArgument, text);
  return {
    ShapeInferContext_GetInputCount(_context, out) {
      raw.writePointer(out, BigInt(elementCodes(node().operator.inputs).length));
    },
    ShapeInferContext_GetInputTypeShape(_context, index, out) {
      const type = elementCodes(node().operator.inputs)[Number(index)];
      if (type === undefined) return invalid('The node has no such input.');
      const shape = node().inputShape();
      invoke(api, 'CreateTensorTypeAndShapeInfo', out);
      invoke(api, 'SetTensorElementType', raw.readPointer(out), type);
      invoke(api, 'SetDimensions', raw.readPointer(out), sizesOf(shape), shape.length);
      return undefined;
    },
    ShapeInferContext_SetOutputTypeShape: () => undefined,
    ShapeInferContext_GetAttribute(_context, name, out) {
      const isGiven = node().has(readMessage(name));
      raw.writePointer(out, isGiven ? cString(readMessage(name)) : 0n);
      return isGiven ? undefined : absent(api);
    },
    OpAttr_GetName: (handle, out) => raw.writePointer(out, handle),
    OpAttr_GetType(handle, out) {
      raw.writeInt(out, attributeTypeCodes.indexOf(node().typeOf(readMessage(handle))));
    },
    OpAttr_GetTensorAttributeAsOrtValue: (handle, out) =>
      readTensor(api, node(), readMessage(handle), out),
    ReadOpAttr(handle, code, data, room, size) {
      if (!handle) return invalid('The attribute is NULL.');
      raw.writePointer(size, 0n);
      const type = attributeTypes.find((each) => each === attributeTypeCodes[asInt(code)]);
      const value = type && node().read(readMessage(handle), type);
      if (!type || value === undefined) return invalid('The attribute has another type.');
      // Older releases count a string's terminator and newer ones do not. Both kinds of caller can read this.
      const bytes = bytesFor(type, value);
      const length = type === 'string' ? bytes.length - 1 : bytes.length;
      raw.writePointer(size, BigInt(length));
      if (room < length) return invalid('The buffer is too small.');
      write(data, bytes.subarray(0, Number(room)));
      return success;
    },
  };
}
