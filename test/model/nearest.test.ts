import { expect, test } from 'vitest';
import { nearestTo } from '../../src/runtimes/onnxruntime/model/nearest';

const nearest = (name, offered, where = {}) =>
  nearestTo(
    { domain: 'contrib', name },
    offered.map((each) => ({ domain: 'contrib', name: each, from: 'library', ...where })),
  )?.name;

const [plain, ecma] = ['StringRegexSplitWithOffsets', 'StringECMARegexSplitWithOffsets'];

test.each([
  [plain, ecma],
  ['RoiAlignRotated', 'MMCVRoiAlignRotated'],
  ['fused_layer_norm', 'fused_rms_layer_norm'],
])('%s and %s are a word apart', (short, long) => {
  expect([nearest(short, ['Other', long]), nearest(long, ['Other', short])]).toEqual([long, short]);
});

test.each([
  ['Add', 'AddBias'],
  ['MatMul', 'FusedMatMul'],
  ['StringSplit', 'StringRegexSplit'],
  ['StringToHashBucket', 'StringToVector'],
  ['StringRegexSplit', plain],
  ['StringECMARegexReplace', 'StringECMARegexSplit'],
  ['TopKOp', 'TopKGradientOp'],
])('%s and %s are different operators', (one, other) => {
  expect([nearest(one, [other]), nearest(other, [one])]).toEqual([undefined, undefined]);
});

test('a slip is nearer than a word', () => {
  expect(nearest(plain, [ecma, 'StringRegxSplitWithOfset'])).toBe('StringRegxSplitWithOfset');
});

test.each([{ from: 'runtime' }, { domain: 'other' }])('a word is too much for %j', (where) => {
  expect(nearest(plain, [ecma], where)).toBeUndefined();
});
