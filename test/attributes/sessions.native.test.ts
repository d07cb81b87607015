// An error of attribute-mismatch is a model that a real runtime refuses, and nothing else is.
import path from 'node:path';
import { expect, test } from 'vitest';
import { complaintsOf } from '../model/support/sessions';
import { describeWith } from '../support/needs';
import { npmRuntime, releases } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { kernelLibrary } from './support/kernels';
import { cases, kernels } from './support/model-cases';

const fromNpm = { version: '1.30', library: npmRuntime, needs: { 'onnxruntime-node': npmRuntime } };
const folder = scratchFolder(
  Object.fromEntries(cases.map(([, bytes], at) => [`${at}.onnx`, bytes])),
);

for (const { version, library, needs } of [...releases, fromNpm]) {
  describeWith(needs, `ONNX Runtime ${version}`, () => {
    test('refuses exactly the models that have an error', async () => {
      const plugin = await kernelLibrary(kernels);
      const jobs = cases.map((_, at) => [path.join(folder, `${at}.onnx`), plugin]);
      const complaints = await complaintsOf(library, jobs);
      expect(cases.map(([title], at) => [title, complaints[at]])).toEqual(
        cases.map(([title, , severities]) => [
          title,
          severities.includes('error') ? expect.stringMatching(/attribute/i) : '',
        ]),
      );
    });
  });
}
