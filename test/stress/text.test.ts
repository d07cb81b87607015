// Whatever a plugin, a model or a file is named, and whatever it prints, a report stays plain text.
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { model, node } from '../model/support/encode';
import { opvet } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { markup, markupAsShown, markupInC } from './support/awkward';

const project = scratchFolder();
const named = (kind) => ({ folder: project, name: `${kind}${markup}.so` });
const obeyed = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;
const text = markupInC;

beforeAll(async () => {
  await Promise.all([
    ortPlugin(
      `api->CreateCustomOpDomain(${text}, &domain); ADD(new_op(${text})); signal(SIGUSR2, ignore);`,
      { above: 'static void ignore(int number) {}', ...named('operators') },
    ),
    ortPlugin(`puts(${text}); return api->CreateStatus(ORT_FAIL, ${text});`, named('refusing')),
    mxnetPlugin(
      `add(${text}, unary);
      registry.operators[0].forward.devices[0] = ${text};
      registry.partitioners.push_back({${text}, {{${text}, ${text}, kernel}}});
      registry.passes.push_back({${text}, kernel});
      registry.messages.push_back(${text});`,
      named('mxnet'),
    ),
    compileLibrary(
      `#include <stdlib.h>\n#include "triton_abi.h"
      void *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }
      void TRITONBACKEND_Initialize(void) { TRITONSERVER_LogMessage(0, ${text}, 1, ${text}); abort(); }`,
      named('triton'),
    ),
    compileProgram('int main(void) { return *(volatile int *)0; }', {
      folder: project,
      name: markup,
    }),
  ]);
  copyFileSync(path.join(examplesFolder, 'host/host.c'), path.join(project, `${markup}.c`));
  const nodes = [node(`${markup}::${markup}`, ['x'], ['y'], { name: markup })];
  writeFileSync(path.join(project, 'm.onnx'), model(nodes, { opsets: { [markup]: 1 } }));
});

describe.each([
  ['inspect', ['.']],
  ['check', ['.']],
  ['lint', ['.']],
  ['trace', [`./${markup}`]],
  ['model', ['m.onnx', '.']],
])('opvet %s', (command, args) => {
  function report(format) {
    const { status, stdout, stderr } = opvet([command, '--format', format, ...args], {
      cwd: project,
    });
    expect([status, stderr]).toEqual([1, '']);
    expect(stdout).not.toMatch(obeyed);
    return stdout;
  }

  test('spells it out as text', () => {
    expect(report('text')).toContain(markupAsShown);
  });

  test('keeps it whole in JSON', () => {
    expect(JSON.stringify(JSON.parse(report('json')))).toContain(
      JSON.stringify(markup).slice(1, -1),
    );
  });

  test('makes no link of it in SARIF', () => {
    const [{ results }] = JSON.parse(report('sarif')).runs;
    expect(results).not.toEqual([]);
    for (const { message } of results.flatMap((each) => [each, ...each.relatedLocations])) {
      expect(message.text).not.toMatch(obeyed);
      expect(message.text.replace(/\\./g, '')).not.toMatch(/[[\]]/);
    }
  });
});

test('a byte that is not UTF-8 is shown as a replacement character', () => {
  const { stdout } = opvet(['inspect', named('operators').name], { cwd: project });
  expect(stdout).toContain(`─ ${markupAsShown}\ufffd  (float) → float`);
});

test('an error spells it out too', () => {
  expect(opvet(['inspect', `/no/${markup}`]).stderr).toContain(markupAsShown);
});
