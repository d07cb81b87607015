// Where a click on a row leads. No folder is searched, unless a test names one.
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { buildBackend, buildProvider, examplesFolder } from '../../scripts/examples.mjs';
import { clickFor } from '../../src/editor/checks/statuses';
import { formatJson, libraryJson } from '../../src/report/json';
import { inspect } from '../support/inspect';
import { mxnetPlugin, ortPlugin, ortSource } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { clickedLines } from './support/source-lines';

const containing = (text) => expect.stringContaining(text);

const above = `
  static int is_int(const OrtCustomOp *op, size_t index) { return ELEMENT_INT64; }
  static void add_floats(void *kernel, OrtKernelContext *context) { puts("floats"); }
  static void add_ints(void *kernel, OrtKernelContext *context) { puts("ints"); }`;
const overloads = `
  OrtCustomOp *floats = new_op("Add");
  OrtCustomOp *ints = new_op("Add");
  floats->KernelCompute = add_floats;
  ints->KernelCompute = add_ints;
  ints->GetInputType = is_int;
  ADD(floats); ADD(ints);`;

async function overloadsBuiltWith(...flags) {
  const folder = scratchFolder({ 'ops.c': ortSource(overloads, { above }) });
  const library = compileShared(path.join(folder, 'ops.c'), path.join(folder, 'libops.so'), flags);
  return { folder, inspection: await inspect(library) };
}

test.each(['-O0', '-O2'])('each overload opens its own kernel, under %s', async (level) => {
  const { inspection } = await overloadsBuiltWith(level);
  expect(await clickedLines(inspection)).toEqual([
    ['Add', containing('void add_floats(')],
    ['Add', containing('void add_ints(')],
  ]);
});

test('without debug information, every line that may register an overload is offered', async () => {
  const { folder, inspection } = await overloadsBuiltWith('-g0');
  const [first] = await clickedLines(inspection, { folders: [folder] });
  expect(first).toEqual(['Add', containing('*floats = new_op'), containing('*ints = new_op')]);
  expect(await clickedLines(inspection)).toEqual([['Add'], ['Add']]);
});

test('a source file that is gone leaves the search by name', async () => {
  const { folder, inspection } = await overloadsBuiltWith();
  const [first] = await clickedLines(inspection, { folders: [folder], findFile: () => undefined });
  expect(first).toContainEqual(containing('new_op("Add")'));
});

test('operators that share their functions open the lines that name them', async () => {
  const source = path.join(examplesFolder, 'ort-ops/ops.c');
  const library = compileShared(source, path.join(scratchFolder(), 'libops.so'));
  expect(await clickedLines(await inspect(library))).toEqual(
    ['Twice', 'Shift', 'Total'].map((name) => [name, `{.name = "${name}",`]),
  );
});

test('names that are made at run time open the function that they share', async () => {
  const body = `static char names[2][4] = {{'O', 'p', '0'}, {'O', 'p', '1'}};
    ADD(new_op(names[0])); ADD(new_op(names[1]));`;
  expect(await clickedLines(await inspect(ortPlugin(body)))).toEqual(
    ['Op0', 'Op1'].map((name) => [name, containing('void gives_empty(')]),
  );
});

test('a runtime may give a file and a line', async () => {
  const folder = scratchFolder({ 'ops.cc': 'first\nsecond\n' });
  const { library } = await inspect(ortPlugin());
  library.operators[0].code = [{ path: path.join(folder, 'ops.cc'), line: 2 }];
  expect(await clickedLines({ library })).toEqual([['Only', 'second']]);
});

test("an MXNet library's operators, strategies and passes open their functions", async () => {
  const above = ['on_gpu', 'on_cpu', 'select_a', 'select_b', 'fold_all']
    .map((name) => `static void ${name}() {}`)
    .join('\n');
  const body = `
    const PerDevice both{{"gpu", "cpu"}, {on_gpu, on_cpu}};
    registry.operators = {{"gemm", unary, both, none, none, kernel, kernel, false}};
    registry.partitioners = {{"a", {{"all", "gemm", select_a}}}, {"b", {{"all", "gemm", select_b}}}};
    registry.passes = {{"fold", fold_all}};`;
  const lines = await clickedLines(await inspect(mxnetPlugin(body, { above })));
  expect(lines.filter((each) => each.length > 1)).toEqual([
    ['gemm', containing('void on_cpu(')],
    ['all', containing('void select_a(')],
    ['all', containing('void select_b(')],
    ['fold', containing('void fold_all(')],
  ]);
});

test.each([
  ['debug information', [], []],
  ['their definitions', ['-g0'], [path.join(examplesFolder, 'triton-backend')]],
])("a backend's hooks are found by %s", async (_, flags, folders) => {
  const lines = await clickedLines(await inspect(buildBackend(scratchFolder(), flags)), {
    folders,
  });
  expect(lines.slice(1)).toEqual(
    ['TRITONBACKEND_Initialize', 'TRITONBACKEND_Finalize'].map((hook) => [
      hook,
      containing(`${hook}(`),
    ]),
  );
});

test('a provider opens the function that creates it, and no address is in JSON', async () => {
  const inspection = await inspect(buildProvider(scratchFolder()));
  expect(await clickedLines(inspection)).toEqual([
    ['DemoExecutionProvider', containing('OrtEp **result) {')],
  ]);
  const others = await inspect(ortPlugin());
  for (const { library } of [inspection, others])
    expect(formatJson(libraryJson(library))).not.toMatch(/"(code|module|offset|role)"/);
});

test("a failed check opens its fault's line, or else the rule's page", () => {
  const hint = { rule: 'stale-reload', severity: 'info', location: { path: 'a.c', line: 1 } };
  const leak = { rule: 'growing-leak', severity: 'warning', location: { path: 'liba.so' } };
  const crash = { rule: 'plugin-crash', severity: 'error', location: { path: 'a.c', line: 7 } };
  expect(clickFor([hint, leak, crash]).argument).toEqual(crash.location);
  expect(clickFor([hint, leak])).toEqual({ command: 'opvet.explainRule', argument: leak.rule });
});
