// One session in a real editor. Each test goes on from where the one before ended.
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs';
import { editorParts, eventually, useEditor } from './support/editor';
import { exampleProject, lineOf } from './support/example-project';
import { buildPlugin, crash, hang, runsOf } from './support/plugin';

const dependenciesRow = expect.stringMatching(/^ {2}Dependencies \| (none|\d+ librar(y|ies))$/);
const ortUnloadRow = expect.stringMatching(/^ {2}\S.*session/);
const ortRows = [
  'libort_ops.so | ONNX Runtime · 3 operators',
  '  demo | 3',
  '    Twice | (float) → float',
  '    Shift | (float, int64?) → float',
  '    Total | (float...) → float',
  dependenciesRow,
  ortUnloadRow,
];

const containing = (text) => expect.stringContaining(text);

describeWith(editorParts, 'libraries in the editor', () => {
  let folder, faulty;
  const build = (name, options) =>
    buildPlugin({ name, folder: path.join(folder, 'build'), ...options });

  const editor = useEditor(
    async () => {
      folder = await exampleProject();
      faulty = await build('libfaulty.so', { onRegister: crash });
      return folder;
    },
    { settings: { 'opvet.timeoutSeconds': 600, 'files.watcherExclude': { '**/build/**': true } } },
  );

  async function load(text, label) {
    await editor.command('Opvet: Load Library…');
    await editor.pick('Pick a library', text, label);
  }

  test('offers the plugins of a git-ignored folder without running them', async () => {
    await editor.showSidebar();
    await eventually(editor.tree).toEqual([
      'libfaulty.so | ONNX Runtime · not loaded',
      'libmxnet_ops.so | MXNet · not loaded',
      'libort_ops.so | ONNX Runtime · not loaded',
    ]);
    expect(runsOf(faulty)).toBe(0);
  });

  test('loads an ONNX Runtime library from the palette', async () => {
    await load('libort_ops.so');
    await eventually(() => editor.tree('libort_ops.so')).toEqual(ortRows);
    expect(await (await editor.tooltip('Shift')).innerText()).toContain('Domain: demo');
  });

  test("the view's own button asks for a library, whichever row has the focus", async () => {
    await editor.clickRow('libfaulty.so');
    await editor.page
      .locator('.sidebar .title')
      .getByRole('button', { name: 'Load Library…' })
      .click();
    await editor.page.getByPlaceholder('Pick a library to load').press('Escape');
    expect(runsOf(faulty)).toBe(0);
  });

  test('loads an MXNet library from the palette', async () => {
    await load('libmxnet_ops.so');
    await eventually(() => editor.tree('libmxnet_ops.so')).toEqual([
      expect.stringMatching(/^libmxnet_ops.so \| MXNet.* · 3 operators, 1 partitioner, 1 pass$/),
      '  Operators | 3',
      '    demo_gemm | (any, any) → any · forward cpu+gpu · backward cpu',
      '    demo_running_mean | (any) → any · stateful cpu',
      '    demo_fused | subgraph · stateful cpu',
      '  Partitioners | 1',
      '    demo_fusion | 1 strategy',
      '      elementwise | runs as demo_fused',
      '  Passes | 1',
      '    demo_fold_constants',
      dependenciesRow,
      '  Never unload',
    ]);
    await editor.selectedRow('libmxnet_ops.so').waitFor();
  });

  test('a click on an operator opens its source', async () => {
    await editor.openRow('Shift', 'ops.c');
    const line = lineOf(path.join(folder, 'ort-ops/ops.c'), '"Shift"');
    await eventually(editor.cursor).toMatch(new RegExp(`^Ln ${line}, .*5 selected`));
  });

  test('Go to Operator opens its source', async () => {
    await editor.command('Opvet: Go to Operator…');
    await editor.pick('Operator to go to', 'demo_gemm');
    await eventually(editor.activeTab).toBe('ops.cc');
    const line = lineOf(path.join(folder, 'mxnet-ops/ops.cc'), '"demo_gemm"');
    await eventually(editor.cursor).toMatch(new RegExp(`^Ln ${line}, `));
  });

  test('survives a crashing library, and shows the finding and the output', async () => {
    await editor.rowAction('libfaulty.so', 'Load Library…');
    await eventually(() => editor.tree('libfaulty.so')).toEqual([
      'libfaulty.so | ONNX Runtime · crashed',
      expect.stringMatching(/RegisterCustomOps.*\| plugin-crash$/),
      expect.stringMatching(/^ {4}libfaulty\.c:\d+$/),
      '  Output | 1 line',
      '    about to crash',
      dependenciesRow,
      ortUnloadRow,
    ]);
    expect(await editor.tree('libort_ops.so')).toEqual(ortRows);
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(
      expect.stringMatching(/^libfaulty\.c: .*plugin-crash/),
    );
  });

  test("a finding's code opens the rule's page", async () => {
    await editor.problem('plugin-crash').locator('a.monaco-link').click();
    expect(await editor.webview().locator('h1').innerText()).toContain('plugin-crash');
    await editor.command('View: Close All Editors');
  });

  test('remembers libraries across a restart, and leaves the crashing one alone', async () => {
    const runs = runsOf(faulty);
    await editor.reloadWindow();
    await eventually(() => editor.tree('libort_ops.so')).toEqual(ortRows);
    await eventually(editor.tree).toContain('libfaulty.so | ONNX Runtime · crashed last time');
    expect(runsOf(faulty)).toBe(runs);

    await editor.command('Opvet: Reload Library');
    await editor.pick('Library to reload', 'libfaulty.so');
    await eventually(editor.tree).toContain('libfaulty.so | ONNX Runtime · crashed');
  });

  test('picks up a rebuild that the file watcher cannot see, and clears the finding', async () => {
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(containing('plugin-crash'));
    await build('libfaulty.so', { operator: 'Mended' });
    await eventually(editor.tree).toContain('    Mended | (float) → float');
    await eventually(editor.problems).not.toContainEqual(containing('plugin-crash'));
  });

  test('cancels a load that hangs', async () => {
    const stuck = await build('libfaulty.so', { onRegister: hang });
    await eventually(() => runsOf(stuck)).toBeGreaterThan(0);
    await editor.rowAction('libfaulty.so', 'Cancel Loading');
    await eventually(editor.tree).toContain('libfaulty.so | ONNX Runtime · load cancelled');
  });

  test('shows the markup in a name as text', async () => {
    const operator = '$(zap) **b** [c](command:x)';
    const visible = (text) => text.replaceAll('\u200b', '');
    await build('libfaulty.so', { operator, flags: ['-g0'] });
    const label = /^\$.?\(zap/;
    await editor.row(label).waitFor();

    const tooltip = await editor.tooltip(label);
    expect(await tooltip.innerText()).toContain(operator);
    expect(await tooltip.locator('a, .codicon-zap').count()).toBe(0);

    await editor.command('Opvet: Go to Operator…');
    await editor.pick('Operator to go to', 'zap', /^\$.?\(zap\) \*\*b/);
    await eventually(async () => (await editor.notifications()).map(visible)).toContainEqual(
      containing(`names ${operator}.`),
    );
  });

  test('names the cause when a typed path has no file', async () => {
    await load('build/libnone.so', /Load build\/libnone.so/);
    await eventually(editor.notifications).toContain(
      `There is no file at ${folder}/build/libnone.so.`,
    );
  });

  test.each([
    ['libmxnet_ops.so', 'MXNet cannot unregister'],
    ['libort_ops.so', 'every session made from it must be released first'],
  ])('Unload Library warns about %s', async (name, reason) => {
    await editor.command('Opvet: Unload Library');
    await editor.pick('Library to unload', name);
    await eventually(editor.notifications).toContainEqual(containing(reason));
    await eventually(() => editor.tree(name)).toEqual([containing('not loaded')]);
  });

  test("loads from the explorer's menu", async () => {
    await editor.command('View: Show Explorer');
    await editor.clickRow('build');
    await editor.contextMenu('libort_ops.so', 'Load Library…');
    await eventually(() => editor.tree('libort_ops.so')).toEqual(ortRows);
  });

  test('the log tells what happened', async () => {
    await editor.command('Opvet: Show Log');
    const log = editor.page.locator('.panel .view-lines');
    await eventually(() => log.allInnerTexts()).toContainEqual(
      expect.stringMatching(/Opvet\sunloaded\slibort_ops.so/),
    );
  });
});
