// Models whose weights are holes in a sparse file, so that gigabytes cost no disk.
import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { graph, header, message, node } from './encode';

/** A list of parts, each some bytes or the length of a hole. */
const sizeOf = (parts) => parts.reduce((sum, part) => sum + (part.length ?? part), 0);
const nested = (number, ...parts) => [header(number, sizeOf(parts.flat())), ...parts.flat()];

/** One custom node, and `bytes` of weights spread over each place that can hold a tensor. */
export function writeHeavyModel(file, bytes, operator = 'test::Twice') {
  const layers = 100;
  const weights = (name, size) => [message({ 2: 1, 8: name }), ...nested(9, Math.ceil(size))];
  const holder = (name, output, attribute) =>
    nested(1, node(name, [], [output]), nested(5, attribute));
  const share = bytes / 4;
  const parts = [
    message({ 1: 8 }),
    ...nested(
      7,
      holder('Constant', 'c', [message({ 1: 'value' }), ...nested(5, weights('', share))]),
      holder('If', 'i', [
        message({ 1: 'then_branch' }),
        ...nested(6, nested(5, weights('s', share))),
      ]),
      nested(15, nested(1, weights('sparse', share))),
      ...Array.from({ length: layers }, (_, index) =>
        nested(5, weights(`w${index}`, share / layers)),
      ),
      graph([node(operator, [`w${layers - 1}`])], {}),
    ),
    message({ 8: [message({ 2: 17 }), message({ 1: 'test', 2: 1 })] }),
  ];

  const descriptor = openSync(file, 'w');
  ftruncateSync(descriptor, sizeOf(parts));
  let offset = 0;
  for (const part of parts)
    offset += typeof part === 'number' ? part : writeSync(descriptor, part, 0, part.length, offset);
  closeSync(descriptor);
  return file;
}
