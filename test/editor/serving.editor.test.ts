// A Triton backend and an execution provider in a real editor.
import { expect, test } from 'vitest';
import { buildBackend, buildProvider } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';

describeWith(
  { ...editorParts, 'onnxruntime-node for Linux': npmRuntime },
  'backends and providers in the editor',
  () => {
    const editor = useEditor(async () => {
      const settings = {
        'opvet.libraries': ['*.so'],
        'opvet.runtime': npmRuntime,
        'opvet.triton.backendConfig': { threads: 3 },
      };
      const folder = scratchFolder({ '.vscode/settings.json': JSON.stringify(settings) });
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
  },
);
