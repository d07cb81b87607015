// Files that NumPy and ONNX themselves wrote.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { compareTensors } from '../../src/tensors/compare';
import { valuesOf } from '../../src/tensors/elements';
import { readNpy, writeNpy } from '../../src/tensors/npy';
import { readerOf } from '../../src/tensors/storage';
import { readTensorProto } from '../../src/tensors/tensor-proto';
import { converted } from '../../src/tensors/values';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

const python = findTool('python-onnxruntime');
const testData = '/usr/share/libonnx-testdata/data/node';

const arrays = `
import json, pickle, numpy as np
arrays = {}
for code in 'f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1 U S'.split():
    if code == 'U': values = ['', 'déjà', 'a\\0b', '😀 x', '\\ufeffy']
    elif code == 'S': values = [b'', 'déjà'.encode(), b'a\\0b', b'c', b'd']
    elif code[0] == 'f': values = [0.1, np.nan, -np.inf, np.finfo(code).max, np.finfo(code).smallest_subnormal]
    elif code == 'b1': values = [True, False, False, True, False]
    else: values = [np.iinfo(code).min, np.iinfo(code).max, 1, 2, 77]
    for shape in [(), (0,), (2, 0, 3), (5,), (3, 1, 2, 4)]:
        for end in '<>':
            for order in 'CF':
                flat = np.array(values, code)
                array = np.resize(flat, shape).astype(flat.dtype.newbyteorder(end), order=order)
                arrays[f'{len(arrays)}-{code}.npy'] = array
text = lambda value: value.decode() if isinstance(value, bytes) else value if isinstance(value, str) else json.dumps(value)
`;

describeWith({ 'conda-forge python-onnxruntime': python }, 'NumPy', () => {
  const [theirs, ours] = [scratchFolder(), scratchFolder()];
  const run = (cwd, script) =>
    JSON.parse(
      execFileSync(path.join(python, 'bin/python'), ['-Wignore', '-c', arrays + script], { cwd }),
    );
  let written;

  beforeAll(() => {
    written = run(
      theirs,
      `
for index, (name, array) in enumerate(arrays.items()):
    with open(name, 'wb') as file: np.lib.format.write_array(file, array, (index % 3 + 1, 0))
np.save('objects.npy', np.array(['a', None], object))
np.save('records.npy', np.zeros(2, [('a', 'f4'), ('日', 'i4')]))
np.save('complex.npy', np.zeros(2, 'c8'))
np.save('dates.npy', np.zeros(2, 'M8[s]'))
with open('archive.npy', 'wb') as file: np.savez(file, np.zeros(2))
with open('pickle.npy', 'wb') as file: pickle.dump(np.zeros(2), file)
print(json.dumps([[name, array.shape, [text(each) for each in array.ravel().tolist()]] for name, array in arrays.items()]))`,
    );
  });

  test('every type, byte order, layout and version is read rightly', () => {
    expect(written).toHaveLength(280);
    for (const [name, shape, values] of written) {
      const tensor = readNpy(path.join(theirs, name));
      const parse = name.includes('-f') ? Number : String;
      const found = valuesOf(tensor).map((_, index) => parse(readerOf(tensor)(index)));
      expect([name, tensor.shape, found]).toEqual([name, shape, values.map(parse)]);
    }
  });

  test('it reads what Opvet writes', () => {
    for (const [name] of written) writeNpy(path.join(ours, name), readNpy(path.join(theirs, name)));
    const same = run(
      ours,
      `
outline = lambda array: (array.shape, array.dtype.kind in 'US' or array.dtype.name, [text(each) for each in array.ravel().tolist()])
print(json.dumps([name for name, array in arrays.items() if outline(np.load(name)) == outline(array)]))`,
    );
    expect(same).toEqual(written.map(([name]) => name));
  });

  test.each([
    ['objects.npy', 'holds pickled Python objects'],
    ['pickle.npy', 'holds pickled Python objects'],
    ['records.npy', 'holds records with named fields'],
    ['complex.npy', 'holds complex numbers'],
    ['dates.npy', "has NumPy's type <M8[s]"],
    ['archive.npy', 'is a zip archive'],
  ])('%s %s', (name, message) => {
    expect(() => readNpy(path.join(theirs, name))).toThrow(`${name} ${message}`);
  });
});

describeWith({ "Debian's libonnx-testdata": existsSync(testData) }, "ONNX's test data", () => {
  const read = (name, file) =>
    readTensorProto(path.join(testData, `test_${name}/test_data_set_0/${file}.pb`));

  test('every tensor is read, and only sequences and optional values are refused', () => {
    const files = readdirSync(testData, { recursive: true }).filter((each) => each.endsWith('.pb'));
    const refusals = files.flatMap((file) => {
      try {
        readTensorProto(path.join(testData, file));
        return [];
      } catch (error) {
        return [error.message];
      }
    });
    expect(files.length - refusals.length).toBeGreaterThan(2000);
    expect(refusals.filter((message) => !/node\/test_\w*(seq|opt)/.test(message))).toEqual([]);
    expect(() => read('identity_sequence', 'input_0')).toThrow('holds a sequence');
  });

  test.each([
    ['abs', (x) => Math.abs(x)],
    ['add_uint8', (x, y) => x + y],
    ['mod_mixed_sign_int16', (x, y) => x - y * Math.floor(x / y)],
    ['mod_mixed_sign_int64', (x, y) => x - y * Math.floor(x / y)],
    ['bitshift_left_uint64', (x, y) => x << y],
    ['xor2d', (x, y) => x !== y],
  ])("the output of %s follows from its inputs' values", (name, compute) => {
    const inputs = Array.from({ length: compute.length }, (_, at) => read(name, `input_${at}`));
    const [first, second = []] = inputs.map((each) => valuesOf(each));
    expect(valuesOf(read(name, 'output_0'))).toEqual(first.map((x, at) => compute(x, second[at])));
  });

  test('strings are read, and float16 is rounded as ONNX rounds it', () => {
    const days = read('strnormalizer_export_monday_casesensintive_upper', 'output_0');
    expect(valuesOf(days)).toEqual(['TUESDAY', 'WEDNESDAY', 'THURSDAY']);
    const [input, output] = ['input_0', 'output_0'].map((at) => read('cast_DOUBLE_to_FLOAT16', at));
    const exactly = { relative: 0, absolute: 0 };
    expect(compareTensors(converted(input, 'float16'), output, exactly)).toBeUndefined();
  });
});
