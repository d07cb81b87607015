// A Triton backend and an execution provider in a real editor.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { buildBackend, buildProvider, examplesFolder } from '../../scripts/examples.mjs';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { lineOf } from './support/example-project';

describeWith(
  { ...editorParts, 'onnxruntime-node for Linux': npmRuntime },
  'backends and providers in the editor',
  () => {
    let folder;
    const settingsWith = (runtime) =>
      JSON.stringify({
        'opvet.libraries': ['*.so'],
        'opvet.runtime': runtime,
        'opvet.triton.backendConfig': { threads: 3 },
      });
    const useRuntime = (runtime) =>
      writeFileSync(path.join(folder, '.vscode/settings.json'), settingsWith(runtime));

    const editor = useEditor(async () => {
      folder = scratchFolder({ '.vscode/settings.json': settingsWith(npmRuntime) });
      await Promise.all([buildBackend(folder, ['-DFAULTY']), buildProvider(folder)]);
      return folder;
    });

    test('the tree has hooks, providers and devices', async () => {
      await editor.showSidebar();
      await eventually(() => editor.tree('libtriton_demo.so')).toEqual(
        expect.arrayContaining([
          'libtriton_demo.so | Triton backend · 3 hooks',
          '    TRITONBACKEND_Initialize',
          '  Triton keeps it loaded',
        ]),
      );
      await eventually(() => editor.tree('libdemo_provider.so')).toEqual(
        expect.arrayContaining(['    DemoExecutionProvider | Opvet 0.1.0', '  Devices | 1']),
      );
    });

    test.each([
      ['TRITONBACKEND_Finalize', 'triton-backend/backend.c', 'TRITONBACKEND_Finalize('],
      ['DemoExecutionProvider', 'ort-provider/provider.cc', 'OrtEp **result) {'],
    ])('a click on %s opens its function, outside the workspace', async (row, file, text) => {
      await editor.clickRow(row);
      await eventually(editor.activeTab).toBe(path.basename(file));
      await eventually(editor.cursor).toMatch(
        `Ln ${lineOf(path.join(examplesFolder, file), text)},`,
      );
    });

    test("the backend's log shows the configuration from the settings", async () => {
      // A refresh of the tree can swallow the key.
      async function opened() {
        await editor.row('Output').click();
        await editor.page.keyboard.press('ArrowRight');
        return editor.tree();
      }
      await eventually(opened).toContainEqual(expect.stringContaining('"threads":"3"'));
    });

    test('Check Lifecycle puts the second create in Problems', async () => {
      await editor.command('Opvet: Check Lifecycle');
      await editor.pick('Library to check', 'libtriton_demo.so');
      await editor.showProblems();
      await eventually(editor.problems).toContainEqual(
        expect.stringMatching(/^backend.c: The Env was created twice.*double-env/),
      );
    });

    const testRow = (text) =>
      editor.page.locator(`.test-explorer .monaco-list-row[aria-label*="${text}"]`);

    async function expandTests(library) {
      await editor.command('Testing: Focus on Test Explorer View');
      await testRow(library).click();
      await editor.page.keyboard.press('ArrowRight');
    }

    test('a click on the failed check in the Testing view opens that line', async () => {
      await editor.command('View: Close All Editors');
      await expandTests('libtriton_demo.so');
      await testRow('Load, register and unload (Failed)').click();
      await eventually(editor.activeTab).toBe('backend.c');
      await editor.page.locator('.zone-widget', { hasText: 'created twice' }).waitFor();
    });

    test('another runtime outdates results, and no reason outlasts its run', async () => {
      const rows = async () => (await editor.testRows()).join('\n');
      async function checkProvider() {
        await editor.command('Opvet: Check Lifecycle');
        await editor.pick('Library to check', 'libdemo_provider.so');
        await expandTests('libdemo_provider.so');
      }
      const unloadable = 'extern int absent; void *OrtGetApiBase(void) { return &absent; }';
      useRuntime(await compileLibrary(unloadable, { name: 'libonnxruntime.so' }));
      await testRow('(Failed), outdated').first().waitFor();
      await checkProvider();
      await eventually(rows).toMatch(/process-exit: .*\(Skipped\)/);
      await editor.page
        .getByRole('button', { name: 'Cancel Test Run' })
        .first()
        .waitFor({ state: 'hidden' });

      useRuntime(npmRuntime);
      await eventually(rows).toMatch(/\(Skipped\), outdated/);
      expect(await rows()).not.toMatch(/does not load/);
      await checkProvider();
      await eventually(rows).not.toMatch(/Skipped|Running|Queued|does not load/);
    });
  },
);
