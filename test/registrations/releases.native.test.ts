// Older releases refuse other things than the newest.
import { expect, test } from 'vitest';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { oldRelease, releases } from '../support/runtimes';
import { libraryWith } from './described';
import { expectAgreement } from './generated';

for (const { version, library, needs } of releases)
  describeWith(needs, `ONNX Runtime ${version}`, () => {
    test('generated registrations', () => expectAgreement(library, version, 200));
  });

describeWith(oldRelease.needs, 'with an old runtime', () => {
  const named = { runtime: oldRelease.library };
  const found = { environment: { CONDA_PREFIX: `${oldRelease.folder}/..` } };
  const said = async (operator, settings) =>
    (await inspect(libraryWith([operator]), settings)).findings.map(
      ({ severity, message }) => `${severity}: ${message}`,
    );

  test('what only later releases crash on is a hint', async () => {
    expect(await said({ version: 7, lacks: ['GetInputCharacteristic'] }, named)).toEqual([
      expect.stringMatching(/^info: .*in 1\.30, and not yet in your runtime, 1\.16\.3/),
    ]);
  });

  test('what only it refuses is an error if it was named, and a warning if it was found', async () => {
    const operator = { inputs: ['int4'] };
    expect([await said(operator, named), await said(operator, found)]).toEqual([
      [expect.stringMatching(/^error: .*type int4.*in your runtime, 1\.16\.3, and no longer/)],
      [expect.stringMatching(/^warning: .*type int4/)],
    ]);
  });
});
