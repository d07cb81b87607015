// Holds Opvet's tables, and the examples' header, against the headers of real releases.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { exampleHeaders } from '../../scripts/compile.mjs';
import {
  mostApiSlots,
  apiSlots,
  arities,
  customOpFields,
  elementTypes,
} from '../../src/runtimes/onnxruntime/abi';
import { factoryFields, providerApiSlots } from '../../src/runtimes/onnxruntime/provider-abi';
import { compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { newRelease, releases } from '../support/runtimes';

/** What the C compiler makes of each expression. */
async function evaluate(header, expressions, flags = []) {
  const lines = expressions.map((expression) => `printf("%zu\\n", (size_t)(${expression}));`);
  const source = `#include <stddef.h>\n#include <stdio.h>\n#include "${header}"\nint main(void) { ${lines.join('\n')} }`;
  const values = execFileSync(await compileProgram(source, { flags }), { encoding: 'utf8' })
    .trim()
    .split('\n');
  return Object.fromEntries(
    expressions.map((expression, index) => [expression, Number(values[index])]),
  );
}

const exampleHeader = readFileSync(path.join(exampleHeaders, 'ort_abi.h'), 'utf8');

function exampleMembers(structure) {
  const body = new RegExp(`^struct ${structure} \\{([^}]+)\\}`, 'm').exec(exampleHeader)[1];
  return [...body.matchAll(/\(\*(\w+)\)/g)].map(([, name]) => name);
}

for (const release of releases) {
  const real = (expressions) => evaluate('onnxruntime_c_api.h', expressions, release.include);
  const agrees = async (entries) =>
    expect(await real(entries.map(([key]) => key))).toEqual(Object.fromEntries(entries));
  const realHeader = () => readFileSync(path.join(release.headers, 'onnxruntime_c_api.h'), 'utf8');
  const exists = (field) => (customOpFields[field]?.since ?? 1) <= release.api;

  describeWith(release.needs, `the ABI of ${release.version}`, () => {
    test('slots', async () => {
      const length = (await real(['sizeof(OrtApi) / 8']))['sizeof(OrtApi) / 8'];
      const slots = Object.entries(apiSlots).filter(([, slot]) => slot < length);
      expect(length).toBeLessThan(mostApiSlots);
      await agrees(slots.map(([name, slot]) => [`offsetof(OrtApi, ${name}) / 8`, slot]));
    });

    test('operator fields', async () => {
      const fields = Object.entries(customOpFields).filter(([name]) => exists(name));
      await agrees(fields.map(([name, { offset }]) => [`offsetof(OrtCustomOp, ${name})`, offset]));
    });

    test('element types and arities', async () => {
      const types =
        release.api < 24 ? elementTypes.slice(0, elementTypes.indexOf('uint4')) : elementTypes;
      await agrees([
        ...types.map((name, code) => [
          `ONNX_TENSOR_ELEMENT_DATA_TYPE_${code ? name.toUpperCase() : 'UNDEFINED'}`,
          code,
        ]),
        ...arities.map((name, code) => [`INPUT_OUTPUT_${name.toUpperCase()}`, code]),
      ]);
    });

    test("the examples' header", async () => {
      const offsets = ['OrtApi', 'OrtCustomOp'].flatMap((structure) =>
        exampleMembers(structure)
          .filter((name) => realHeader().includes(name))
          .map((name) => `offsetof(${structure}, ${name})`),
      );
      expect(offsets.length).toBeGreaterThan(30);
      expect(await evaluate('ort_abi.h', offsets)).toEqual(await real(offsets));
    });
  });
}

describeWith(newRelease.needs, 'the ABI of plugin providers', () => {
  const real = (expressions) => evaluate('onnxruntime_c_api.h', expressions, newRelease.include);

  test('factory fields and slots', async () => {
    const expected = Object.fromEntries([
      ...Object.entries(factoryFields).map(([name, { offset }]) => [
        `offsetof(OrtEpFactory, ${name})`,
        offset,
      ]),
      ...Object.entries(providerApiSlots).map(([name, slot]) => [
        `offsetof(OrtEpApi, ${name}) / 8`,
        slot,
      ]),
    ]);
    expect(await real(Object.keys(expected))).toEqual(expected);
  });
});
