// Writes ONNX models from short descriptions.
import { elementCode } from '../../../src/runtimes/onnxruntime/abi';

function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

/** The start of a field that holds `length` bytes. */
export const header = (number, length) => Buffer.concat([varint(number * 8 + 2), varint(length)]);

function field(number, value) {
  if (typeof value === 'number') return Buffer.concat([varint(number * 8), varint(value)]);
  const bytes = Buffer.from(value);
  return Buffer.concat([header(number, bytes.length), bytes]);
}

/** From field number to a number, text, bytes, a list of those, or undefined. */
export function message(fields) {
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      [values ?? []].flat().map((value) => field(Number(number), value)),
    ),
  );
}

/** `domain::Name`, or `Name` in the default domain. */
export function splitName(qualified) {
  const parts = qualified.split('::');
  return { name: parts.pop(), domain: parts[0] ?? '' };
}

export const typeCode = elementCode;

/** A tensor of one element, which is zero. */
export const tensor = (name, type) =>
  message({ 1: 1, 2: typeCode(type), 8: name, 9: Buffer.alloc(type === 'float' ? 4 : 8) });

export const attribute = {
  int: (name, value) => message({ 1: name, 3: value, 20: 2 }),
  tensor: (name, value) => message({ 1: name, 5: value, 20: 4 }),
  graph: (name, value) => message({ 1: name, 6: value, 20: 5 }),
};

export function node(operator, inputs = ['x'], outputs = ['y'], more = {}) {
  const { name, domain } = splitName(operator);
  return message({
    1: inputs,
    2: outputs,
    3: more.name,
    4: name,
    5: more.attributes,
    7: domain,
    8: more.overload,
  });
}

const tensorType = (type) => message({ 1: message({ 1: typeCode(type) }) });

/** Each holds floats. */
const containers = {
  sequence: message({ 4: message({ 1: tensorType('float') }) }),
  map: message({ 5: message({ 1: typeCode('int64'), 2: tensorType('float') }) }),
  sparse: message({ 8: message({ 1: typeCode('float') }) }),
  optional: message({ 9: message({ 1: tensorType('float') }) }),
};

const valueInfo = ([name, type]) =>
  message({ 1: name, 2: type ? (containers[type] ?? tensorType(type)) : undefined });

/** `inputs`, `outputs` and `values` go from name to element type, or to null for no type. */
export function graph(nodes, { inputs = {}, outputs = { y: null }, values = {}, initializers }) {
  const infos = (types) => Object.entries(types).map(valueInfo);
  return message({
    1: nodes,
    2: 'graph',
    5: initializers,
    11: infos(inputs),
    12: infos(outputs),
    13: infos(values),
  });
}

const opsetImports = (opsets) =>
  Object.entries(opsets).map(([domain, version]) => message({ 1: domain, 2: version }));

/** A function from `x` to `y`. */
export function localFunction(qualified, nodes, opsets, { overload } = {}) {
  const { name, domain } = splitName(qualified);
  return message({
    1: name,
    4: 'x',
    5: 'y',
    7: nodes,
    9: opsetImports(opsets),
    10: domain,
    13: overload,
  });
}

/** By default from the float `x` to `y`. */
export function model(nodes, { opsets = { '': 17, test: 1 }, functions, ir = 8, ...rest } = {}) {
  return message({
    1: ir,
    7: graph(nodes, { inputs: { x: 'float' }, ...rest }),
    8: opsetImports(opsets),
    25: functions,
  });
}

/** An If on the input `flag` that runs `nodes`, which must write `result`, either way. */
export function branching(nodes, result, output = 'y') {
  const body = graph(nodes, { outputs: { [result]: null } });
  const attributes = ['then_branch', 'else_branch'].map((name) => attribute.graph(name, body));
  return node('If', ['flag'], [output], { attributes, name: 'choice' });
}
