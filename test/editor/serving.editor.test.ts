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
      await editor.openRow(row, path.basename(file));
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
      // The command ends by showing its library, which would take the sidebar back.
      await editor.selectedRow('libtriton_demo.so').waitFor();
      await editor.command('View: Close All Editors');
      await expandTests('libtriton_demo.so');
      await testRow('Load, register and unload (Failed)').click();
      await eventually(editor.activeTab).toBe('backend.c');
      await editor.page.locator('.zone-widget', { hasText: 'created twice' }).waitFor();
    });

    test('another runtime outdates results, and no reason outlasts its run', async () => {
      // A row's label for screen readers is not kept up to date, so this reads its text and icon.
      const rows = () =>
        editor.page
          .locator('.test-explorer .monaco-list-row')
          .evaluateAll((all) =>
            all
              .map((row) => `${row.textContent} ${row.querySelector('.computed-state').className}`)
              .join('\n'),
          );
      const unloadable = 'extern int absent; void *OrtGetApiBase(void) { return &absent; }';
      useRuntime(await compileLibrary(unloadable, { name: 'libonnxruntime.so' }));
      await eventually(rows).toMatch(/out of date · libtriton_demo.so.*retired/);
      expect(await rows()).not.toContain('out of date · libdemo_provider.so');
      await expandTests('libdemo_provider.so');
      await editor.command('Test: Run All Tests');
      await eventually(rows).toMatch(/process-exit: .*does not load.*skipped/);
      await eventually(rows).not.toMatch(/loading|queued|retired|out of date/);

      useRuntime(npmRuntime);
      await eventually(rows).toMatch(/out of date · libtriton_demo.so/);
      await eventually(rows).toMatch(/Exit while loaded .*skipped.*retired/);
      await editor.command('Test: Run All Tests');
      await eventually(rows).not.toMatch(/skipped|queued|retired|out of date|does not load/);
    });
  },
);
