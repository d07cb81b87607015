import { expect, test } from 'vitest';
import { buildPlugin, runsOf } from '../editor/support/plugin';
import { opvet, opvetJson } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { model, node } from './support/encode';

const cwd = scratchFolder({
  'models/a.onnx': model([node('test::Plain')]),
  'models/deep/b.ONNX': model([node('test::Absent')]),
  'models/notes.txt': '',
  'mixed/a.onnx': model([node('test::Plain')]),
  'mixed/empty.onnx': '',
  'none/keep': '',
});
const plugin = await buildPlugin({ folder: `${cwd}/build` });
const namesOf = ({ models }) => models.map(({ path }) => path.slice(cwd.length + 1));

test.each([
  [['models', 'build']],
  [['models/a.onnx', 'build', 'models/deep/b.ONNX', './models/a.onnx']],
])('%j checks each model once, and loads the library once', (given) => {
  const before = runsOf(plugin);
  const report = opvetJson(['model', ...given], { cwd });
  expect(namesOf(report)).toEqual(['models/a.onnx', 'models/deep/b.ONNX']);
  expect(report).toMatchObject({
    exit: 1,
    model: report.models[0],
    findings: [{ operator: 'test::Absent' }],
  });
  expect(runsOf(plugin) - before).toBe(1);
});

test('a file that is no model is skipped, and the run does not pass', () => {
  expect(opvet(['model', 'mixed', 'build'], { cwd })).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/empty.onnx: skipped: [^]*in 1 model; 1 file skipped\./),
  });
});

test('a folder with no model is refused', () => {
  expect(opvet(['model', 'none', 'build'], { cwd })).toMatchObject({
    status: 2,
    stderr: 'opvet: There is no .onnx file in none.\n',
  });
});
