// What a rebuild changed, Compare With…, and the models that a window remembers.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { editorParts, eventually, useEditor } from '../editor/support/editor';
import { model, node } from '../model/support/encode';
import { libraryOf } from '../model/support/operators';
import { opvet } from '../support/cli';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

const first = [['test::Kept'], ['test::Blur'], ['test::Scale']];
const second = [['test::Kept'], ['test::Scale', ['float', 'float?']], ['test::Sum', ['int64']]];

describeWith(editorParts, 'changes in the editor', () => {
  const folder = scratchFolder({ 'opvet.json': '{ "libraries": ["build/libops.so"] }' });
  const place = { name: 'libops.so', folder: path.join(folder, 'build') };
  const editor = useEditor(async () => {
    await libraryOf(first, { name: 'libreleased.so', folder });
    await libraryOf(first, place);
    opvet(['inspect', '--format', 'json', '--output', 'released.json'], { cwd: folder });
    writeFileSync(path.join(folder, 'net.onnx'), model([node('test::Kept')]));
    return folder;
  });

  const rows = () => editor.tree('libops.so', { withChanges: true });
  const changes = (title) => [
    `  Changes ${title} | 1 breaking, 2 other`,
    '    test::Blur | breaking: was removed',
    '    test::Scale | takes more: it is (float, float?) → float, and was (float) → float',
    '    test::Sum | was added: (int64) → float',
  ];
  const shows = (title) =>
    eventually(async () => (await rows()).slice(1, 5)).toEqual(changes(title));
  const showsNone = () => eventually(async () => (await rows())[1]).toBe('  test | 3');

  test('a rebuild shows what it changed since the last build that loaded', async () => {
    await editor.showSidebar();
    await showsNone();
    await ortPlugin('abort();', place);
    await eventually(rows).toContain('libops.so | ONNX Runtime · crashed');
    await libraryOf(second, place);
    await shows('in the last rebuild');
    const icons = ['Sum', 'Scale', 'Kept'].map((name) =>
      editor.row(name).locator('[class*=codicon-diff]').count(),
    );
    expect(await Promise.all(icons)).toEqual([1, 1, 0]);
  });

  test('a rebuild that changes nothing has no such row', async () => {
    await libraryOf(second, { ...place, flags: ['-O1'] });
    await showsNone();
  });

  test('Compare With… takes another build, until it is stopped', async () => {
    await editor.contextMenu('libops.so', 'Compare With…');
    await editor.pick('The older build', 'libreleased.so');
    await shows('from libreleased.so');
    await editor.useUp('Changes from libreleased.so', 'Stop Comparing');
    await showsNone();
  });

  test('or a saved listing, against which each rebuild is held', async () => {
    await editor.contextMenu('libops.so', 'Compare With…');
    await editor.pick('The older build', 'released.json');
    await shows('from released.json');
    await libraryOf(first, place);
    await eventually(rows).toContain('  Changes from released.json | none');
  });

  test('a checked model is there after a reload', async () => {
    await editor.command('Opvet: Check Model…');
    await editor.pick('Pick a model', 'net.onnx');
    await eventually(editor.tree).toContain('net.onnx | 1 supplied');
    await editor.reloadWindow();
    await editor.showSidebar();
    await eventually(editor.tree).toContain('net.onnx | 1 supplied');
  });
});
