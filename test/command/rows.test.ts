import { expect, test } from 'vitest';
import { gapOfStrings } from '../../src/data/kernel';
import { runRows } from '../../src/report/run-text';

test('what is not checked in strings is said once, and other gaps stay on their rows', () => {
  const passed = { status: 'passed', inputs: [], outputs: [], findings: [] };
  const runs = [
    { ...passed, operator: 'Upper', reason: gapOfStrings },
    { ...passed, operator: 'Split', reason: `${gapOfStrings} It is slow.` },
  ];
  expect(runRows(runs, [], { folder: '.', colour: false })).toEqual([
    '  passed     Upper',
    '  passed     Split  It is slow.',
    `  ${gapOfStrings}`,
  ]);
});
