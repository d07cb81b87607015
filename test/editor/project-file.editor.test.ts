// opvet.json in a workspace that starts in Restricted Mode and is then trusted.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { buildPlugin, crash, runsOf } from './support/plugin';

describeWith(editorParts, 'opvet.json in the editor', () => {
  let folder, named, crashing;

  const settings = {
    libraries: ['build/*.so'],
    environment: { OPERATOR: 'FromFile' },
    rules: { 'double-env': 'off' },
  };
  const save = (more) =>
    writeFileSync(
      path.join(folder, 'opvet.json'),
      `\ufeff// Ours.\r\n${JSON.stringify(more, undefined, 2)}`,
    );

  const editor = useEditor(
    async () => {
      folder = scratchFolder();
      for (const name of ['build', '.vscode']) mkdirSync(path.join(folder, name));
      save(settings);
      copyFileSync(path.join(examplesFolder, 'host/host.c'), path.join(folder, 'host.c'));
      const build = (name, onRegister, entry) =>
        buildPlugin({ name, folder: path.join(folder, 'build'), onRegister, entry });
      [named, crashing] = await Promise.all([
        build('libnamed.so', 'operator_name = getenv("OPERATOR") ?: "Unset";'),
        build('libcrashing.so', crash),
        build('librenamed.so', '', 'RegisterMyOps'),
      ]);
      return folder;
    },
    { trusted: false },
  );

  const problems = async () => (await editor.problems()).join('\n');

  test('Restricted Mode obeys its rules, and not its libraries', async () => {
    await editor.openFile('host.c');
    await editor.showProblems();
    await eventually(problems).toContain('unsafe-unload');
    expect(await problems()).not.toContain('double-env');
    await editor.showSidebar();
    await eventually(editor.tree).toContain('libnamed.so | ONNX Runtime · not loaded');
    expect(runsOf(named)).toBe(0);
  });

  test('once trusted, its libraries load with its variables', async () => {
    await editor.grantTrust();
    await eventually(() => editor.tree('libnamed.so')).toContain('    FromFile | (float) → float');
  });

  test('a message names a setting, and no flag', async () => {
    await eventually(problems).toContain('opvet.entryPoints');
    expect(await problems()).not.toContain('--entry');
  });

  test('a new severity shows at once, and runs nothing again', async () => {
    await eventually(problems).toContain('plugin-crash');
    const runs = [runsOf(named), runsOf(crashing)];
    save({ ...settings, rules: { 'plugin-crash': 'off' } });
    await eventually(problems).toContain('double-env');
    await eventually(problems).not.toContain('plugin-crash');
    save(settings);
    await eventually(problems).toContain('plugin-crash');
    expect([runsOf(named), runsOf(crashing)]).toEqual(runs);
  });

  test('a setting of the editor wins over it', async () => {
    const own = { 'opvet.environment': { OPERATOR: 'FromSetting' } };
    writeFileSync(path.join(folder, '.vscode/settings.json'), JSON.stringify(own));
    await eventually(() => editor.tree('libnamed.so')).toContain(
      '    FromSetting | (float) → float',
    );
  });

  test('an unknown key is named with its line, and the rest still counts', async () => {
    save({ searchPath: [], ...settings });
    await eventually(editor.problems).toContainEqual(
      expect.stringMatching(/^opvet.json: .*Did you mean "searchPaths"\?.*Ln 3,/),
    );
    expect(await problems()).not.toContain('double-env');
  });

  test('its keys are completed', async () => {
    await editor.openFile('opvet.json', 2, 2);
    const suggestions = editor.page.locator('.suggest-widget.visible .monaco-list-row');
    await eventually(async () => {
      await editor.page.keyboard.press('Control+Space');
      return (await suggestions.allInnerTexts()).join('\n');
    }).toContain('timeoutSeconds');
  });
});
