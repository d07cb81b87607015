import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { root } from '../../scripts/paths.mjs';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { open, tensor } from './support';

const examples = ['kernel-memory', 'kernel-output', 'kernel-state'].flatMap((rule, index) => {
  const page = readFileSync(path.join(root, 'docs/rules', `${rule}.md`), 'utf8');
  return ['Bad', 'Good'].map((kind) => ({
    name: `${kind}${index}`,
    code: new RegExp(`\`\`\`cpp\n(// ${kind}[^]*?)\`\`\``).exec(page)[1],
    rules: kind === 'Bad' ? [rule] : [],
  }));
});

const source = `
#define ORT_API_MANUAL_INIT
#include <algorithm>
#include "onnxruntime_cxx_api.h"
#include "onnxruntime_lite_custom_op.h"
using namespace Ort::Custom;
${examples.map(({ name, code }) => `namespace ${name} {\n${code}}`).join('\n')}
extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  Ort::InitApi(base->GetApi(ORT_API_VERSION));
  auto *domain = new Ort::CustomOpDomain("pages");
  ${examples.map(({ name }) => `domain->Add(CreateLiteCustomOp("${name}", "CPUExecutionProvider", ${name}::compute));`).join('\n')}
  return Ort::GetApi().AddCustomOpDomain(options, *domain);
}`;

describeWith(newRelease.needs, "the kernel rules' pages", () => {
  test('the bad examples fire, and the good ones are silent', async () => {
    const folder = scratchFolder({ 'pages.cc': source });
    const [file, output] = ['pages.cc', 'libpages.so'].map((name) => path.join(folder, name));
    const library = compileShared(file, output, ['-std=c++17', ...newRelease.include]);
    const { request, run } = await open(library, { runtime: newRelease.library });
    const results = await run(
      examples.map(({ name }) => request(name, { inputs: [tensor([3, -1, 2])] })),
    );
    expect(results.map(({ findings }) => findings.map(({ rule }) => rule))).toEqual(
      examples.map(({ rules }) => rules),
    );
  });
});
