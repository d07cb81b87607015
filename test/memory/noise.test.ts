// The heap is shared with Node's own threads, which free memory at any time.
import { expect, test } from 'vitest';
import { growingLeak } from '../../src/rules/growing-leak';

const library = { path: '/plugin.so', operators: [] };
const noisy = [4096, 4096, -900_000, 4096, -70_000, 4096, -3000, 4096];
const messagesFor = (cycle, rounds) =>
  growingLeak
    .memory({ cycle, cycles: 8, growth: noisy, rounds, origins: [] }, library)
    .map(({ message }) => message);

test.each(['session', 'registration', 'reload'])('frees elsewhere hide no leak per %s', (cycle) => {
  expect(messagesFor(cycle, [4096, 4096, 4096, 4096])).toEqual([expect.stringContaining('4 kB')]);
  expect(messagesFor(cycle, [4096, 0, 0, 0])).toEqual([]);
});
