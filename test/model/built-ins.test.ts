// The table of built-in operators, against ONNX's own models and a real runtime's schemas.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { checkModel } from '../../src/engine/model/check-model';
import { createResolver } from '../../src/runtimes/onnxruntime/model/resolve';
import { withModel } from '../../src/onnx/model-file';
import { walkModel } from '../../src/onnx/walk';
import { loadBuiltIns } from '../../src/runtimes/onnxruntime/model/built-ins';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { model, node } from './support/encode';

const testData = '/usr/share/libonnx-testdata';
const python = findTool('python-onnxruntime');

describeWith({ "Debian's libonnx-testdata": existsSync(testData) }, "ONNX's own models", () => {
  const files = readdirSync(testData, { recursive: true })
    .filter((name) => name.endsWith('.onnx'))
    .map((name) => path.join(testData, name));

  test('raise no finding, and only training operators go unchecked', async () => {
    const [found, domains] = [[], new Set()];
    for (const file of files) {
      const { model: checked, findings } = await checkModel(file, []);
      found.push(...findings.map(({ message }) => `${file}: ${message}`));
      for (const { domain } of checked.operators) domains.add(domain);
    }
    expect(files.length).toBeGreaterThan(1000);
    expect([found, [...domains]]).toEqual([[], ['ai.onnx.preview.training']]);
  });

  test('declare the very types that Opvet works out', async () => {
    const supply = { builtIns: await loadBuiltIns(), registry: new Map(), providers: [] };
    const pairs = [];
    for (const file of files) {
      await withModel(file, (opened) => {
        const resolve = createResolver(opened, supply);
        return walkModel(opened, (visit) => {
          const { answer } = resolve(visit);
          visit.outputTypes.forEach((declared, index) => {
            if (declared && answer[index]) pairs.push({ file, declared, inferred: answer[index] });
          });
          return answer;
        });
      });
    }
    expect(pairs.length).toBeGreaterThan(1000);
    expect(pairs.filter(({ declared, inferred }) => declared !== inferred)).toEqual([]);
  });
});

describeWith({ "conda-forge's Python onnxruntime": python }, "a real runtime's schemas", () => {
  test('each pass in their own opset, unless they are deprecated', async () => {
    const script = `import json, onnxruntime.capi.onnxruntime_pybind11_state as state
print(json.dumps([[s.domain, s.name, s.since_version, s.deprecated] for s in state.get_all_operator_schema()]))`;
    const schemas = JSON.parse(execFileSync(path.join(python, 'bin/python'), ['-c', script]));
    const file = path.join(scratchFolder(), 'model.onnx');
    const refused = [];
    for (const schema of schemas) {
      const [domain, name, opset] = schema;
      writeFileSync(file, model([node(`${domain}::${name}`)], { opsets: { [domain]: opset } }));
      if ((await checkModel(file, [])).model.operators.length > 0) refused.push(schema);
    }
    expect(schemas.length).toBeGreaterThan(800);
    expect(refused).toEqual(schemas.filter(([, , , isDeprecated]) => isDeprecated));
  });
});
