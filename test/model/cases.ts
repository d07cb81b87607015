// Models, the libraries that each is given, and the differences that keep a runtime from loading it.
import { attribute, branching, localFunction, model, node, tensor } from './support/encode';

const cuda = { provider: 'CUDAExecutionProvider' };

export const libraries = {
  main: [
    ['test::Twice'],
    ['test::Pair', ['float', 'float']],
    ['test::Fork', ['float'], ['float', 'float']],
    ['test::Shift', ['float', 'int64?']],
    ['test::Gap', ['float', 'float?', 'float']],
    ['test::Lite', ['float?', 'float?']],
    ['test::Extra', ['float'], ['float', 'float?']],
    ['test::Total', ['float...2']],
    ['test::Tail', ['float', 'float...0']],
    ['test::Alike', ['any...']],
    ['test::Mixed', ['any...'], ['float'], { isMixed: true }],
    ['test::Loose', ['float...'], ['float'], { isMixed: true }],
    ['test::Same', ['any'], ['any']],
    ['test::AnyTwo', ['any', 'any']],
    ['test::Count', ['float'], ['int64']],
    ['test::Typed', ['float', 'float'], ['float']],
    ['test::Typed', ['int64', 'int64'], ['int64']],
    ['test::Gpu', ['float'], ['float'], cuda],
    ['test::Both', ['float'], ['float'], cuda],
    ['test::Both'],
    ['test::Apart', ['float'], ['float'], cuda],
    ['test::Apart', ['int64'], ['int64']],
  ],
  ranged: [
    ['test::Window', ['float'], ['float'], { start: 2, end: 3 }],
    ['test::Era', ['float'], ['float'], { start: 1, end: 2 }],
    ['test::Era', ['int64'], ['int64'], { start: 3 }],
    ['test::Back', ['int64'], ['int64'], { start: 3 }],
    ['test::Back', ['float'], ['float'], { start: 1, end: 4 }],
    ['test::Back', ['double'], ['double'], { start: 1 }],
  ],
  either: [['test::Either'], ['test::Either', ['float'], ['int64']], ['test::Twice']],
  standard: [['Mine'], ['Gelu'], ['Relu', ['float', 'float']]],
  spelled: [['ai.onnx::Mine']],
  contrib: [['com.microsoft::Mine']],
  other: [['other::Thrice']],
  twin: [['test::Thrice']],
};

const inputs = { x: 'float', n: 'int64', d: 'double', flag: 'bool' };
const all = (nodes, options) => model(nodes, { inputs, ...options });
const one = (operator, given, results, options) => all([node(operator, given, results)], options);
const at = (opsets, operator, given) =>
  one(operator, given, ['y'], { opsets: { '': 17, ...opsets } });
const yields = (type) => ({ outputs: { y: type } });
const then = (first, operator = 'test::Twice') => all([first, node(operator, ['t'])]);
const taking = (type, operator = 'test::Same') => all([node(operator)], { inputs: { x: type } });
const branch = (operator, given) => branching([node(operator, given, ['r'])], 'r');

const local = { '': 17, local: 1, test: 1 };
const block = (operator, opsets = local, more = {}) =>
  localFunction('local::Block', [node(operator)], opsets, more);
const defining = (functions, call = node('local::Block'), options = {}) =>
  all([call], { functions, opsets: local, ...yields('float'), ...options });
const shadowed = (operator, body, options) =>
  defining([localFunction(operator, [node(body)], local)], node(operator), options);
const overloaded = (overload) =>
  defining(
    [block('test::Nope', local, { overload: 'a' }), block('test::Twice', local, { overload: 'b' })],
    node('local::Block', ['x'], ['y'], { overload }),
    { ir: 10 },
  );

/** 1.16 has no opset ranges or overloads, and its type inference fails on an empty or a variadic input. */
const recent = { since: 24 };
const ranged = { given: ['ranged'], ...recent };
const given = (...names) => ({ given: names });

/** `[title, model, differences, { given, since }]`. With no differences, a runtime takes the model. */
// prettier-ignore
export const cases = [
  ['a node that fits', one('test::Twice'), []],
  ['no library', one('test::Twice'), ['absent'], given()],
  ['a node that nothing uses', all([node('Relu'), node('test::Nope', ['x'], ['z'])]), ['absent']],
  ['another domain', at({ tset: 1 }, 'tset::Twice'), ['domain']],
  ['a domain in another case', at({ Test: 1 }, 'Test::Twice'), ['domain']],
  ['no domain', one('Twice'), ['domain']],
  ['a name in another case', one('test::twice'), ['case']],
  ['a misspelt name', one('test::Twcie'), ['spelling']],
  ['a name that every object has', one('constructor'), ['absent']],
  ['a second library', at({ other: 1 }, 'other::Thrice'), [], given('main', 'other')],
  ['two libraries with one domain', then(node('test::Thrice', ['x'], ['t'])), ['shared-domain'], given('main', 'twin')],

  ['no import of a custom domain', at({}, 'test::Twice'), []],
  ['no import of the default domain', one('Relu', ['x'], ['y'], { opsets: { test: 1 } }), []],
  ['no import of the contrib domain', at({}, 'com.microsoft::Gelu'), []],
  ['opset 0', at({ test: 0 }, 'test::Twice'), ['opset']],
  ['opset 1000', at({ test: 1000 }, 'test::Twice'), []],
  ['opset 1001', at({ test: 1001 }, 'test::Twice'), ['opset']],
  ['an opset before the range', at({ test: 1 }, 'test::Window'), ['opset'], ranged],
  ['an opset in the range', at({ test: 2 }, 'test::Window'), [], ranged],
  ['an opset past the range', at({ test: 4 }, 'test::Window'), [], ranged],
  ['a range and no import', at({}, 'test::Window'), [], ranged],
  ['the first overload, past its range', at({ test: 3 }, 'test::Era'), [], ranged],
  ['an overload that starts after the first', at({ test: 3 }, 'test::Era', ['n']), ['opset'], ranged],
  ['an opset before the first overload', at({ test: 1 }, 'test::Back'), ['opset'], ranged],
  ["a closed range around the first's start", at({ test: 3 }, 'test::Back'), [], ranged],
  ["an open range around the first's start", at({ test: 3 }, 'test::Back', ['d']), ['opset'], ranged],

  ['too few inputs', one('test::Pair'), ['input-count']],
  ['too many inputs', one('test::Twice', ['x', 'x']), ['input-count']],
  ['a surplus empty input', one('test::Twice', ['x', '']), ['input-count']],
  ['an empty required input', one('test::Pair', ['x', '']), ['input-count']],
  ['too few outputs', one('test::Fork'), ['output-count']],
  ['too many outputs', one('test::Twice', ['x'], ['y', 'z']), ['output-count']],
  ['an empty required output', one('test::Fork', ['x'], ['y', '']), ['output-count']],
  ['both counts wrong', one('test::Pair', ['x'], ['y', 'z']), ['input-count', 'output-count']],
  ['an optional input left off', one('test::Shift'), []],
  ['an optional input left empty', one('test::Shift', ['x', '']), [], recent],
  ['an empty input in the middle', one('test::Gap', ['x', '', 'x']), [], recent],
  ['no place for the input in the middle', one('test::Gap', ['x', 'x']), ['input-count']],
  ['every input left off', one('test::Lite', []), []],
  ['an optional output left off', one('test::Extra'), []],
  ['an optional output left empty', one('test::Extra', ['x'], ['y', '']), []],
  ['too few variadic inputs', one('test::Total'), ['input-count']],
  ['enough variadic inputs', one('test::Total', ['x', 'x', 'x']), [], recent],
  ['an empty variadic input', one('test::Total', ['x', '', 'x']), ['input-count']],
  ['no variadic inputs where none will do', one('test::Tail'), []],

  ['a wrong type', one('test::Twice', ['d']), ['element-type']],
  ['a wrong optional type', one('test::Shift', ['x', 'x']), ['element-type']],
  ['a wrong variadic type', one('test::Total', ['x', 'x', 'n']), ['element-type']],
  ['one type for a homogeneous input', one('test::Alike', ['n', 'n']), [], recent],
  ['two types for a homogeneous input', one('test::Alike', ['x', 'n']), ['element-type']],
  ['two types for a mixed input', one('test::Mixed', ['x', 'n']), [], recent],
  ['a wrong type for a mixed input of floats', one('test::Loose', ['x', 'n']), ['element-type']],
  ['two inputs of any type', one('test::AnyTwo', ['x', 'n']), []],
  ['a wrong output type', one('test::Twice', ['x'], ['y'], yields('int64')), ['element-type']],
  ['an output that follows its input', one('test::Same', ['d'], ['y'], yields('double')), []],
  ['an output that does not', one('test::Same', ['d'], ['y'], yields('float')), ['element-type']],
  ['a second overload', one('test::Typed', ['n', 'n']), []],
  ['half of each overload', one('test::Typed', ['x', 'n']), ['element-type']],
  ["another overload's output", one('test::Typed', ['n', 'n'], ['y'], yields('float')), ['element-type']],
  ['the output of the first overload for its inputs', one('test::Either', ['x'], ['y'], yields('float')), [], given('either')],
  ['that of a later one', one('test::Either', ['x'], ['y'], yields('int64')), ['element-type'], given('either')],
  ['a type from the first overload for its inputs', then(node('test::Either', ['x'], ['t']), 'test::Twice'), [], given('either')],
  ['a string for any type', taking('string'), []],
  ['a float8 for any type', taking('float8e5m2'), []],
  ...['complex64', 'sequence', 'map', 'sparse', 'optional'].map((type) => [`a ${type} value for any type`, taking(type), ['unsupported-type']]),
  ['a sequence for a float', taking('sequence', 'test::Twice'), ['unsupported-type']],
  ['a sequence from a standard node', then(node('SequenceConstruct', ['x'], ['t']), 'test::Same'), ['unsupported-type']],
  ['a sequence through one', all([node('Identity', ['s'], ['t']), node('test::Same', ['t'])], { inputs: { s: 'sequence' } }), ['unsupported-type']],
  ['a tensor out of a sequence', all([node('SequenceAt', ['s', 'n'], ['t']), node('test::Same', ['t'])], { inputs: { s: 'sequence', n: 'int64' } }), []],
  ['a type from a custom node', then(node('test::Count', ['x'], ['t'])), ['element-type']],
  ['a type through a standard node', then(node('Abs', ['d'], ['t'])), ['element-type']],
  ['a type from Shape', then(node('Shape', ['x'], ['t'])), ['element-type']],
  ['a Cast to the right type', then(node('Cast', ['d'], ['t'], { attributes: attribute.int('to', 1) })), []],
  ['a Cast to a wrong type', then(node('Cast', ['x'], ['t'], { attributes: attribute.int('to', 7) })), ['element-type']],
  ['a type from a Constant', then(node('Constant', [], ['t'], { attributes: attribute.tensor('value', tensor('', 'int64')) })), ['element-type']],
  ['a type from an initializer', one('test::Twice', ['w'], ['y'], { initializers: tensor('w', 'int64') }), ['element-type']],

  ['a kernel only for CUDA', one('test::Gpu'), ['provider']],
  ['kernels for CUDA and the CPU', one('test::Both'), []],
  ['a type that only CUDA has', one('test::Apart'), ['provider']],
  ['a type that the CPU has', one('test::Apart', ['n']), []],

  ['a custom operator in the default domain', one('Mine'), [], given('standard')],
  ['the same without its library', one('Mine'), ['absent'], given()],
  ['the default domain spelled out by the model', at({}, 'ai.onnx::Mine'), [], given('standard')],
  ['the default domain spelled out by the library', one('Mine'), ['domain'], given('spelled')],
  ['a standard operator before its opset', one('Gelu'), ['opset']],
  ['the same from a library', one('Gelu'), [], given('standard')],
  ['a standard operator that a library replaces', one('Relu'), ['input-count'], given('standard')],
  ['a deprecated operator', at({ '': 13 }, 'Upsample', ['x', 'x']), ['opset']],
  ["the runtime's own, ahead of the standard", at({ '': 13 }, 'LayerNormalization', ['x', 'x']), []],
  ['the name of one, which is no candidate', one('test::Affine'), ['absent']],
  ['a contrib operator', at({ 'com.microsoft': 1 }, 'com.microsoft::Gelu'), [], given('contrib')],
  ['a contrib operator with no domain', one('FastGelu'), ['domain']],
  ['a custom operator in the contrib domain', at({ 'com.microsoft': 1 }, 'com.microsoft::Mine'), [], given('contrib')],
  ['that without its library', at({ 'com.microsoft': 1 }, 'com.microsoft::Mine'), ['absent'], given()],

  ['a subgraph', all([branch('test::Twice')]), []],
  ['a miss in a subgraph', all([branch('test::Nope')]), ['absent']],
  ['an outer type in a subgraph', all([branch('test::Twice', ['n'])]), ['element-type']],

  ['a function', defining([block('test::Twice')]), []],
  ['a miss in a function', defining([block('test::Nope')]), ['absent']],
  ['a count in a function', defining([block('test::Pair')]), ['input-count']],
  ["the caller's type in a function", defining([block('test::Twice')], node('local::Block', ['d'])), ['element-type']],
  ['a miss in a function that is never called', defining([block('test::Nope')], node('Relu')), []],
  ['a domain that only the function imports', defining([block('test::Twice')], undefined, { opsets: { '': 17, local: 1 } }), []],
  ['a domain that the function does not import', defining([block('test::Twice', { '': 17 })]), ['import']],
  ["no import of the function's domain", defining([block('Relu')], undefined, { opsets: { '': 17 } }), ['import']],
  ["an opset that is only the function's", defining([block('test::Window', { test: 2 })]), ['opset'], ranged],
  ["an opset that is only the model's", defining([block('test::Window')], undefined, { opsets: { ...local, test: 2 } }), [], ranged],
  ['a function that a library shadows', shadowed('test::Twice', 'test::Nope'), []],
  ['the same where the operator does not fit', shadowed('test::Pair', 'Relu'), ['input-count']],
  ['a function that the standard shadows', shadowed('Relu', 'test::Nope'), []],
  ['a function in the default domain', shadowed('Block', 'Relu'), ['function']],
  ['a function in the contrib domain', shadowed('com.microsoft::Block', 'Relu', { opsets: { '': 17, 'com.microsoft': 1 } }), []],
  ["a function's overload", overloaded('b'), [], { since: 30 }],
  ['an overload that no function has', overloaded('c'), ['function'], { since: 30 }],
];
