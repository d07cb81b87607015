import path from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { lineOf, newTorch, scene } from '../torch/support';
import { editorParts, eventually, useEditor } from './support/editor';

const containing = (text) => expect.stringContaining(text);

describeWith({ ...editorParts, ...newTorch.needs }, 'a PyTorch library in the editor', () => {
  const editor = useEditor(async () => {
    const folder = scratchFolder({
      'build/keep': '',
      'opvet.json': JSON.stringify({ torch: newTorch.prefix }),
    });
    await scene('sound', newTorch, path.join(folder, 'build'));
    return folder;
  });

  test('is offered, and lists its operators with their keys', async () => {
    await editor.showSidebar();
    await eventually(editor.tree).toEqual(['libsound.so | PyTorch · not loaded']);
    await editor.useUp('libsound.so', 'Load Library');
    await eventually(editor.tree).toEqual(
      expect.arrayContaining([
        'libsound.so | PyTorch · 9 operators',
        '    negate | (Tensor x) → Tensor · CPU, Meta',
        '    shift.by | (Tensor x, float by=1.5) → Tensor · CPU',
        '  Never unload; restart to pick up a rebuild',
      ]),
    );
  });

  test('opens the line that defines an operator', async () => {
    await editor.openRow('shift.by', 'scenes.cpp');
    await eventually(editor.cursor).toContain(`Ln ${lineOf('scenes', '"shift.by(')},`);
  });

  test('warns as it is unloaded', async () => {
    await editor.rowAction('libsound.so', 'Unload Library');
    await eventually(editor.notifications).toContainEqual(containing('restart the process'));
  });
});
