// What `opvet run` refuses before anything runs.
import { expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { casesText, project } from './project';

const { text } = await project({
  'junk.npy': 'no array',
  'two.onnx': model([node('test::Add', ['left', 'right'])], {
    inputs: { left: 'float', right: 'float' },
  }),
  'bare/model.onnx': model([node('test::Many')]),
  'none.json': casesText([]),
  'ragged.json': casesText([{ name: 'a', operator: 'Many', inputs: [[[1], [2, 3]]] }]),
  'two.json': casesText([
    { name: 'first', operator: 'Many', inputs: [[1]] },
    { name: 'second', operator: 'Scale', inputs: [[1]] },
  ]),
  'good.json': casesText(['a', 'b'].map((name) => ({ name, operator: 'Many', inputs: [[1]] }))),
});

test.each([
  ['--op Scael --input [1]', 'There is no operator Scael. Did you mean test::Scale?'],
  ['--op other::Scale --input [1]', 'Did you mean test::Scale?'],
  ['--op Convolution', 'Registered: test::Scale, test::Add'],
  ['--op Add --input [1]', 'test::Add takes 2 inputs (float, float), and was given 1.'],
  ['--op Maybe --input null', 'Input 0 of test::Maybe is not optional.'],
  [
    '--op Add --input float:[1] --input int64:[1]',
    'overloads take (float, float), (int64, int64).',
  ],
  ['--op Many --input int64:[1]', 'Input 0 of test::Many: The type is int64, but float is needed.'],
  ['--op Many --input [[1],[2,3]]', 'Input 0 of test::Many:'],
  ['--op Many --input [1, 2]', 'Put the whole list in quotes.'],
  ['--op Many --input junk.npy', 'junk.npy'],
  ['--op Many --input 100000x100000', '1 GB'],
  ['--op Many --input [1] --expect [1] --expect [2]', 'gives 1 output, and 2 are expected.'],
  ['--op Many --input [1] --expect absent.npy', 'Expected output 0 of test::Many:'],
  ['--op Many --expect [1]', 'needs its inputs'],
  ['--op Many --input [1] --output-count 2', 'gives 1 output, not 2.'],
  ['--op Scale --input [1]', 'test::Scale needs the attribute scale (float).'],
  ['--op Scale --input [1] --attr scael=2', 'It never asks for scael: did you mean scale?'],
  ['--op Scale --input [1] --attr scale=two', 'must be a float, not two.'],
  ['--op Scale --input [1] --attr scale=1e60', 'must be a float, not 1e60.'],
  ['--op Echo --input [1] --attr integer=1.5', 'must be an integer, not 1.5.'],
  ['--op Echo --input [1] --attr ints=[1,[2]]', 'must be a list of integers'],
  ['--op Scale --attr scale', 'Write it as name=value.'],
  ['--op Scale --attr scale=1 --attr scale=2', 'given twice'],
  ['--op Many --rtol -1', 'Give a number of 0 or more'],
  ['--op Many --model two.onnx', 'cannot be used with'],
  ['--op Many --save junk.npy', 'not a folder'],
  ['--input [1]', 'Say what the tensors are for'],
  ['--model two.onnx --attr a=1', '--attr needs an operator'],
  ['--model junk.npy', 'is not an ONNX model'],
  ['--model two.onnx --input lfet=[1]', 'The model has no input lfet. Did you mean left?'],
  ['--model two.onnx --input right=[1]', 'The model also needs a value for left.'],
  ['--model two.onnx --input 1 --input 2 --input 3', 'has 2 inputs (left, right), and 3 are given'],
  ['--model bare', 'has no test_data_set_0'],
  ['--model .', 'has no model.onnx'],
  ['--format text', 'This project has no cases'],
  ['--cases absent.json', 'There is no file absent.json.'],
  ['--cases none.json', 'There is no case in none.json.'],
  ['--cases ragged.json', /ragged\.json:\d+:\d+: /],
  ['--cases two.json', /two\.json:\d+:\d+: in "second": test::Scale needs the attribute scale/],
  ['--cases two.json --case frist', 'There is no case "frist". Did you mean first?'],
  ['--cases good.json --debug', 'A debugger takes one run, and there are 2.'],
])('%s', (flags, message) => {
  const { stdout, stderr, status } = text(flags);
  expect(stderr).toMatch(message);
  expect({ stdout, status }).toEqual({ stdout: '', status: 2 });
});
