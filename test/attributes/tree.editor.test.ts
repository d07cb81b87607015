// Attributes in the Operators view.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { editorParts, eventually, useEditor } from '../editor/support/editor';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { kernelLibrary } from './support/kernels';

describeWith(editorParts, 'attributes in the editor', () => {
  const gate = path.join(scratchFolder(), 'gate');
  const editor = useEditor(async () => {
    const settings = { 'opvet.timeoutSeconds': 3600 };
    const folder = scratchFolder({ '.vscode/settings.json': JSON.stringify(settings) });
    const waits = `while (access("${gate}", F_OK)) usleep(10000);`;
    await kernelLibrary(
      {
        Scale: `${waits} NEED(get_float("scale")); get_int("axis");`,
        Crashes: '*(volatile int *)0 = 1;',
      },
      { folder },
    );
    return folder;
  });
  const tree = async () =>
    (await editor.tree('libplugin.so', { whileLoading: true })).map((line) => line.trim());

  test('the operators appear first, and then their attributes', async () => {
    await editor.command('Opvet: Load Library…');
    await editor.pick('Pick a library', 'libplugin.so');
    await editor.showSidebar();
    await eventually(tree).toContain('Scale | (float) → float');
    await eventually(tree).toContain('libplugin.so | loading…');

    writeFileSync(gate, '');
    await eventually(tree).toContain('libplugin.so | ONNX Runtime · 2 operators');
    for (const name of ['Scale', 'Crashes'])
      await editor.row(name).locator('.monaco-tl-twistie').click();
    await eventually(tree).toContain('scale | float, required');
    await eventually(tree).toContain('axis | int, optional');
    await eventually(tree).toContain('Attributes not known | creating its kernel crashes');
  });
});
