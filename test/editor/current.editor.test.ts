// What the editor shows follows the files and settings that it was made from.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { buildPlugin, crash, hang } from './support/plugin';

const containing = (text) => expect.stringContaining(text);
const entryPoints = { '**/libnamed.so': 'AddMine' };

describeWith(editorParts, 'results stay true', () => {
  let folder;
  const at = (name) => path.join(folder, name);
  const inBuild = (name, options) => buildPlugin({ name, folder: at('build'), ...options });
  const library = (name, where, code, ...flags) =>
    compileLibrary(code, { name, folder: at(where), flags });
  const buildHelp = (where, operator) =>
    library(
      'libhelp.so',
      where,
      `void deep(void); const char *help(void) { deep(); return "${operator}"; }`,
      `-L${at('third')}`,
      '-ldeep',
    );
  const net = () => editor.tree('net.onnx');

  const editor = useEditor(async () => {
    folder = scratchFolder({
      'opvet.json': JSON.stringify({ entryPoints }),
      'closed.cc': 'Ort::Session load() { Ort::Env env; return Ort::Session(env, path, options); }',
      'net.onnx': model([node('test::Wanted', ['x'], ['y'])]),
    });
    await library('libdeep.so', 'third', 'void deep(void) {}');
    await buildHelp('out/Debug/lib', 'Debug');
    await buildHelp('out/Release/lib', 'Release');
    await buildPlugin({
      name: 'libneedy.so',
      folder: at('out/Release/bin'),
      onRegister: 'const char *help(void); operator_name = help();',
      flags: [`-L${at('out/Release/lib')}`, '-lhelp'],
    });
    await inBuild('libnamed.so', { entry: 'AddMine', operator: 'Wanted' });
    await inBuild('libcrash.so', { onRegister: crash });
    await inBuild('libhang.so', { onRegister: hang });
    await buildPlugin({ name: 'libmore.so', folder: at('more') });
    return folder;
  });

  test('Check Lifecycle offers the plugins before the view was opened, one by its named entry point', async () => {
    await editor.command('Opvet: Check Lifecycle');
    await eventually(editor.choices).toContainEqual(
      expect.objectContaining({ label: 'libnamed.so' }),
    );
    await editor.page.keyboard.press('Escape');
  });

  test('a model offers the library that names its operator', async () => {
    await editor.command('Opvet: Check Model…');
    await editor.pick('Pick a model', 'net.onnx');
    await eventually(net).toContain('    Load libnamed.so | names Wanted');
    expect(await net()).not.toContainEqual(containing('Nothing similar'));
  });

  test('the offer follows a rebuild of a library that is not loaded', async () => {
    await inBuild('libcrash.so', { operator: 'Wanted', onRegister: crash });
    await eventually(net).toContain('    Load libcrash.so | names Wanted');
    await inBuild('libcrash.so', { onRegister: crash });
    await eventually(net).not.toContain('    Load libcrash.so | names Wanted');
  });

  test('a double click on + loads, and does nothing else', async () => {
    await editor.row('libhang.so').hover();
    await editor
      .row('libhang.so')
      .getByRole('button', { name: 'Load Library…' })
      .dblclick({ delay: 30 });
    await eventually(net).toContain('  Waiting for libhang.so | still loading');
    expect(await editor.page.locator('.quick-input-widget').isVisible()).toBe(false);
  });

  test('a model does not wait for a library that hangs, and says that it may change', async () => {
    await editor.row('Load libnamed.so').click();
    await eventually(net).toContain('net.onnx | may be out of date · 1 supplied');
    await editor.useUp('libhang.so', 'Unload Library');
    await eventually(net).toContain('net.onnx | 1 supplied');
  });

  test('the picker puts a library above a path that leads nowhere', async () => {
    await editor.command('Opvet: Load Library…');
    await editor.page
      .locator('.quick-input-box input[placeholder^="Pick a library"]')
      .fill('libneedy.so');
    await eventually(async () => (await editor.choices()).map(({ label }) => label.trim())).toEqual(
      ['libneedy.so', 'Browse…'],
    );
    await editor.page.keyboard.press('Enter');
  });

  test('of two copies of a dependency the nearest comes first, and the next lack is in sight', async () => {
    await eventually(editor.tree).toContain(
      '    libhelp.so | not found; is in out/Release/lib and 1 other folder',
    );
    await editor.rowAction('libhelp.so', 'Add Folder to Search Paths');
    await eventually(editor.choices).toMatchObject([
      { label: 'out/Release/lib' },
      { label: 'out/Debug/lib' },
    ]);
    await editor.page.keyboard.press('Enter');
    await eventually(editor.tree).toContain('      libdeep.so | not found; is in third');
    expect(await editor.tree()).toContainEqual(containing('libhelp.so | lacks a dependency'));
  });

  test('the folder that is offered follows a dependency that is deleted, and built elsewhere', async () => {
    rmSync(at('third/libdeep.so'));
    await eventually(editor.tree).toContainEqual(containing('libdeep.so | not found in'));
    await library('libdeep.so', 'third', 'void deep(void) {}');
    await eventually(editor.tree).toContain('      libdeep.so | not found; is in third');
  });

  test('a dependency that is built into a searched folder, or rebuilt, reloads the library', async () => {
    await library('libdeep.so', 'out/Release/lib', 'void deep(void) {}');
    await eventually(editor.tree).toContain('    Release | (float) → float');
    await buildHelp('out/Release/lib', 'Rebuilt');
    await eventually(editor.tree).toContain('    Rebuilt | (float) → float');
  });

  test('a folder among the libraries stands for its plugins', async () => {
    const settings = JSON.parse(readFileSync(at('opvet.json'), 'utf8'));
    writeFileSync(at('opvet.json'), JSON.stringify({ ...settings, libraries: ['more'] }));
    await eventually(editor.tree).toContain('libmore.so | ONNX Runtime · 1 operator');
    expect(await editor.tree()).not.toContainEqual(containing('file is missing'));
  });

  test('a crash and a scan stay in Problems when the window is reloaded', async () => {
    const both = expect.arrayContaining([containing('plugin-crash'), containing('env-lifetime')]);
    await editor.useUp('libcrash.so', 'Load Library…');
    await editor.command('Opvet: Scan Workspace');
    await editor.showProblems();
    await eventually(editor.problems).toEqual(both);
    await editor.reloadWindow();
    await editor.showProblems();
    await eventually(editor.problems).toEqual(both);
  });

  test('opvet.json is followed from the first moment of a window', async () => {
    const settings = JSON.parse(readFileSync(at('opvet.json'), 'utf8'));
    const rules = { 'plugin-crash': 'off' };
    writeFileSync(at('opvet.json'), JSON.stringify({ ...settings, rules }));
    // The second is about the model, which the window has remembered.
    await eventually(editor.problems).toEqual(['env-lifetime', 'net.onnx'].map(containing));
  });
});
