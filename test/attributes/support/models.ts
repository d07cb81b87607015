// ONNX attributes and functions, beyond those of test/model/support.
import { attribute as basic, localFunction, message } from '../../model/support/encode';

const floatBytes = (values) => Buffer.from(Float32Array.from(values).buffer);
const typeCodes = { float: 1, int: 2, string: 3, tensor: 4, floats: 6, ints: 7 };

export const attribute = {
  ...basic,
  /** Field 2, with the wire type of four bytes. */
  float: (name, value) =>
    Buffer.concat([message({ 1: name, 20: 1 }), Buffer.of(2 * 8 + 5), floatBytes([value])]),
  string: (name, value) => message({ 1: name, 4: value, 20: 3 }),
  strings: (name, values) => message({ 1: name, 9: values, 20: 8 }),
  /** Packed. */
  floats: (name, values) => message({ 1: name, 7: floatBytes(values), 20: 6 }),
  /** Not packed. */
  ints: (name, values) => message({ 1: name, 8: values, 20: 7 }),
  reference: (name, type, referred) => message({ 1: name, 20: typeCodes[type], 21: referred }),
};

/** A function from `x` to `y`, with attributes that have no default and attributes that do. */
export function functionWith(name, nodes, { names = [], defaults = [] } = {}) {
  const body = localFunction(name, nodes, { '': 17, test: 1, local: 1 });
  return Buffer.concat([body, message({ 6: names, 11: defaults })]);
}

export const opsets = { '': 17, test: 1, local: 1 };
