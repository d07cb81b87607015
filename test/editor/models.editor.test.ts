// Check Model and the dependency tree, in a workspace that starts in Restricted Mode.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { libraryOf } from '../model/support/operators';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { buildPlugin } from './support/plugin';

const containing = (text) => expect.stringContaining(text);
const elfMachine = { offset: 18, riscV: 243 };

describeWith(editorParts, 'models and dependencies in the editor', () => {
  let folder;
  const inFolder = (name) => path.join(folder, name);
  const settings = () => JSON.parse(readFileSync(inFolder('.vscode/settings.json'), 'utf8'));
  const net = () => editor.tree('net.onnx');

  function exportModel(...operators) {
    const nodes = operators.map((operator, index) => node(operator, ['x'], [`y${index}`]));
    writeFileSync(inFolder('models/net.onnx'), model(nodes));
  }

  const buildOps = (...operators) =>
    libraryOf(operators, { name: 'libops.so', folder: inFolder('build') });

  const editor = useEditor(
    async () => {
      folder = scratchFolder({
        '.gitignore': 'models/\nbuild/\n',
        '.vscode/settings.json': JSON.stringify({ 'opvet.searchPaths': ['kept'] }),
        'pointer.onnx': 'version https://git-lfs.github.com/spec/v1\n',
      });
      mkdirSync(inFolder('models'));
      exportModel('Relu', 'test::Twice', 'test::Pair', 'test::scale');
      const ops = await buildOps(
        ['test::Twice'],
        ['test::Pair', ['float', 'float']],
        ['test::Scale'],
      );
      const foreign = readFileSync(ops);
      foreign.writeUInt16LE(elfMachine.riscV, elfMachine.offset);
      writeFileSync(inFolder('build/libforeign.so'), foreign);

      await compileLibrary('void help(void) {}', {
        name: 'libhelp.so',
        folder: inFolder('deps/lib'),
      });
      await buildPlugin({
        name: 'libneedy.so',
        folder: inFolder('build'),
        onRegister: 'void help(void); help();',
        flags: [`-L${inFolder('deps/lib')}`, '-lhelp'],
      });
      return folder;
    },
    { trusted: false },
  );

  async function load(name) {
    await editor.command('Opvet: Load Library…');
    await editor.pick('Pick a library', name);
  }

  test('in Restricted Mode, lists what a git-ignored model needs and says that no library is loaded', async () => {
    await editor.command('Opvet: Check Model…');
    await editor.pick('Pick a model', 'net.onnx');
    await eventually(net).toEqual([
      'net.onnx | 3 not checked',
      '  test::Pair | not checked · 1 node',
      '  test::Twice | not checked · 1 node',
      '  test::scale | not checked · 1 node',
      '  No library is loaded in Restricted Mode.',
    ]);
  });

  test('a plugin for another system is listed quietly', async () => {
    await eventually(() => editor.tree('libforeign.so')).toEqual([
      'libforeign.so | for another system',
    ]);
    expect(await editor.row('libforeign.so').locator('.codicon-error').count()).toBe(0);
  });

  test('once trusted, the operators are missing until their library is loaded', async () => {
    await editor.grantTrust();
    await eventually(net).toContain('net.onnx | 3 missing');
    await editor.clickUntil('Load a library…', () =>
      editor.page.getByPlaceholder('Pick a library').isVisible(),
    );
    await editor.pick('Pick a library', 'libops.so');
    await eventually(net).toEqual([
      'net.onnx | 1 missing, 1 mismatched, 1 supplied',
      '  test::scale | missing · 1 node',
      '    Letter case | test::Scale in libops.so',
      '  test::Pair | mismatched · from libops.so · 1 node',
      '    Inputs | has 1 input, needs 2 inputs',
      '  test::Twice | from libops.so · 1 node',
    ]);
  });

  test('the misses are in Problems', async () => {
    await editor.showProblems();
    await eventually(editor.problems).toEqual([
      expect.stringMatching(/^net.onnx: .*test::scale.*unregistered-operator/),
      expect.stringMatching(/^net.onnx: .*test::Pair.*signature-mismatch/),
    ]);
  });

  test('follows a rebuilt library', async () => {
    await buildOps(['test::Twice'], ['test::Pair'], ['test::Scale']);
    await eventually(net).toContain('net.onnx | 1 missing, 2 supplied');
  });

  test('follows a rewritten model, whose text stays text', async () => {
    exportModel('test::Twice', 'test::$(bug)');
    await eventually(net).toContainEqual(
      expect.stringMatching(/^ {2}test::\$.?\(bug\) \| missing/),
    );
    exportModel('test::Twice', 'test::Scale');
    await eventually(net).toContain('net.onnx | 2 supplied');
    await eventually(editor.problems).toEqual([]);
  });

  test('closing a model takes its row and its problems away', async () => {
    await editor.useUp('libops.so', 'Unload Library');
    await eventually(editor.problems).toHaveLength(2);
    await editor.useUp('net.onnx', 'Close Model');
    await eventually(net).toEqual([]);
    await eventually(editor.problems).toEqual([]);
  });

  test("the explorer's menu checks a file, and one that is no model gets a clear error", async () => {
    await editor.command('View: Show Explorer');
    await editor.contextMenu('pointer.onnx', 'Check Model…');
    await eventually(editor.notifications).toContainEqual(containing('is a Git LFS pointer'));
    await eventually(() => editor.tree('pointer.onnx')).toEqual([
      'pointer.onnx | could not be checked',
      containing('git lfs pull'),
    ]);
  });

  test('a missing dependency opens the tree', async () => {
    await load('libneedy.so');
    await eventually(() => editor.tree('libneedy.so')).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^ {2}Dependencies \| \d libraries, 1 missing$/),
        '    libhelp.so | not found; is in deps/lib',
        expect.stringMatching(/^ {4}libc\.so\.6 \| .*system/),
      ]),
    );
  });

  test('adding its folder keeps the other search paths, loads the library and shuts the tree', async () => {
    await editor.useUp('libhelp.so', 'Add Folder to Search Paths');
    await eventually(() => editor.tree('libneedy.so')).toContain('    Plain | (float) → float');
    expect(settings()).toEqual({ 'opvet.searchPaths': ['kept', 'deps/lib'] });
    expect(await editor.tree('libneedy.so')).not.toContainEqual(containing('libhelp.so'));
    await editor.clickRow('Dependencies');
    await eventually(editor.tree).toContain('    libhelp.so | deps/lib/libhelp.so (search path)');
  });
});
