// Opvet's verdict on each case, and then what real runtimes do with the same files.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { checkModel } from '../../src/engine/model/check-model';
import { alarms, inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { npmRuntime, releases } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { cases, libraries } from './cases';
import { libraryOf } from './support/operators';
import { complaintsOf } from './support/sessions';

const folder = scratchFolder();
const built = {};
const trials = cases.map(([title, bytes, differences, options = {}], index) => {
  const file = path.join(folder, `${index}.onnx`);
  writeFileSync(file, bytes);
  return { title, file, differences, given: ['main'], since: 0, ...options };
});

beforeAll(async () => {
  for (const [name, operators] of Object.entries(libraries))
    built[name] = (await inspect(libraryOf(operators))).library;
});

test.each(trials)('$title', async ({ file, given, differences }) => {
  const { model, findings } = await checkModel(
    file,
    given.map((name) => built[name]),
  );
  const misses = model.operators.flatMap((operator) => operator.misses);
  expect(misses.map(({ nearest }) => nearest?.difference ?? 'absent')).toEqual(differences);
  expect(alarms(findings)).toHaveLength(Math.sign(differences.length));
  expect(model.operators.filter(({ status }) => status === 'unchecked')).toEqual([]);
});

const fromNpm = {
  version: '1.30',
  api: 30,
  library: npmRuntime,
  needs: { 'onnxruntime-node for Linux': npmRuntime },
};

for (const { version, api, library, needs } of [...releases, fromNpm]) {
  describeWith(needs, `ONNX Runtime ${version}`, () => {
    test('refuses exactly the models that have a difference', async () => {
      const known = trials.filter(({ since }) => since <= api);
      const jobs = known.map(({ file, given }) => [file, ...given.map((name) => built[name].path)]);
      const complaints = await complaintsOf(library, jobs);
      const disagreements = known
        .map(({ title, differences }, index) => ({
          title,
          differences,
          complaint: complaints[index],
        }))
        .filter(({ differences, complaint }) => (differences.length === 0) !== (complaint === ''));
      expect([complaints.length, disagreements]).toEqual([known.length, []]);
      expect(complaints).not.toContain('crashed');
    });
  });
}
