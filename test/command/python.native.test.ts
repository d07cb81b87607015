// Opvet's results against those of Python's ONNX Runtime, for each element type.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { attribute, model, node, typeCode } from '../model/support/encode';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { casesText, project } from './project';

const python = findTool('python-onnxruntime');

// prettier-ignore
const types = [
  'float', 'double', 'float16', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32',
  'uint64', 'bool', 'string',
];
/** NumPy has none of these, so the model converts to them and back. */
// prettier-ignore
const widerTypes = {
  bfloat16: 'float', float8e4m3fn: 'float', float8e4m3fnuz: 'float', float8e5m2: 'float',
  float8e5m2fnuz: 'float', int4: 'int8', uint4: 'uint8',
};

const reference = `
import sys, numpy as np, onnxruntime as ort
options = ort.SessionOptions()
options.register_custom_ops_library('./libops.so')
for name in sys.argv[1:]:
    if name == 'string':
        x = np.array(['', 'a b', 'né', '日本語', '😀', '12'])
    elif name == 'bool':
        x = np.array([1, 1, 0, 1, 0, 0], bool)
    elif name == 'int4':
        x = np.array([-8, 7, 6, 0, 1, -1], 'int8')
    elif name == 'uint4':
        x = np.array([0, 15, 14, 8, 1, 7], 'uint8')
    elif 'int' in name:
        x = np.array([np.iinfo(name).min, np.iinfo(name).max, np.iinfo(name).max - 1, 0, 1, 7], name)
    elif name in ('float', 'double', 'float16'):
        info = np.finfo('float32' if name == 'float' else name)
        x = np.array([np.nan, -np.inf, -0.0, 0.1, info.max, info.smallest_subnormal], info.dtype)
    else:
        x = np.array([0.1, -0.3, 1.7, 100, 0.02, 3], 'float32')
    x = x.reshape(2, 3)
    session = ort.InferenceSession(name + '.onnx', options, providers=['CPUExecutionProvider'])
    [y] = session.run(None, {'x': x.astype(object) if name == 'string' else x})
    np.save(name + '.npy', x)
    np.save(name + '.want.npy', y.astype(str) if name == 'string' else y)`;

/** Compares bytes, and so does not rest on Opvet's own reading or comparing. */
const comparison = `
import sys, numpy as np
for name in sys.argv[1:]:
    want, got = np.load(name + '.want.npy'), np.load('out/' + name + '.output_0.npy')
    same = want.dtype == got.dtype and want.shape == got.shape and want.tobytes() == got.tobytes()
    print(name, 'same' if same else (want, got))`;

describeWith({ "Python's ONNX Runtime": python, ...newRelease.needs }, 'Python', () => {
  test('gets the same bytes for each element type', async () => {
    const all = [...types, ...Object.keys(widerTypes)];
    const { folder, write, json } = await project({}, newRelease.library);
    for (const type of types)
      write(
        `${type}.onnx`,
        model([node('test::Reverse')], { inputs: { x: type }, outputs: { y: type } }),
      );
    for (const [type, wider] of Object.entries(widerTypes)) {
      const nodes = [
        cast('x', 'narrow', type),
        node('test::Reverse', ['narrow'], ['turned']),
        cast('turned', 'y', wider),
      ];
      write(
        `${type}.onnx`,
        model(nodes, {
          inputs: { x: wider },
          outputs: { y: wider },
          opsets: { '': 21, test: 1 },
          ir: 10,
        }),
      );
    }
    const cases = all.map((type) => ({
      name: type,
      operator: 'Reverse',
      inputs: [`${type}:${type}.npy`],
    }));
    write('types.opvet.json', casesText(cases));
    const inPython = (script) =>
      spawnSync(path.join(python, 'bin/python'), ['-c', script, ...all], {
        cwd: folder,
        encoding: 'utf8',
      });

    expect(inPython(reference)).toMatchObject({ status: 0 });
    const { runs, findings } = json('--save out');
    expect(runs.map(({ status, outputs }) => [status, outputs[0]?.type])).toEqual(
      all.map((type) => ['passed', type]),
    );
    expect(findings).toEqual([]);
    expect(inPython(comparison).stdout.trim().split('\n')).toEqual(
      all.map((type) => `${type} same`),
    );
  });
});

function cast(from, to, type) {
  return node('Cast', [from], [to], { attributes: [attribute.int('to', typeCode(type))] });
}
