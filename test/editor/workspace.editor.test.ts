// A workspace of two folders that starts in Restricted Mode and is then trusted.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { buildPlugin, runsOf } from './support/plugin';
import { traceWith } from './support/traces';

const namedByEnvironment = 'operator_name = getenv("OPERATOR") ?: "Unset";';

describeWith(editorParts, 'trust and settings in the editor', () => {
  let audio, text, audioPlugin, textPlugin;

  function configure(folder, settings) {
    mkdirSync(path.join(folder, '.vscode'), { recursive: true });
    writeFileSync(path.join(folder, '.vscode/settings.json'), JSON.stringify(settings));
  }

  const audioSettings = (operator) => ({
    'opvet.libraries': ['${workspaceFolder}/out/*.so'],
    'opvet.environment': { OPERATOR: operator },
  });

  const editor = useEditor(
    async () => {
      const folders = [{ path: 'audio [é]' }, { path: 'text' }];
      const home = scratchFolder({ 'both.code-workspace': JSON.stringify({ folders }) });
      [audio, text] = folders.map((folder) => path.join(home, folder.path));
      configure(audio, audioSettings('Echo'));
      configure(text, {
        'opvet.libraries': ['libtext.so'],
        'opvet.entryPoints': { 'libtext.so': 'RegisterText' },
      });
      copyFileSync(path.join(examplesFolder, 'host/host.c'), path.join(text, 'host.c'));
      const saved = traceWith({ notes: ['Saved elsewhere.'] });
      writeFileSync(path.join(text, 'saved.opvet-trace'), JSON.stringify(saved));
      const onRegister = namedByEnvironment;
      [audioPlugin, textPlugin] = await Promise.all([
        buildPlugin({ name: 'libaudio.so', folder: path.join(audio, 'out'), onRegister }),
        buildPlugin({ name: 'libtext.so', folder: text, entry: 'RegisterText', onRegister }),
      ]);
      return path.join(home, 'both.code-workspace');
    },
    {
      trusted: false,
      keybindings: [
        { key: 'f7', command: 'opvet.loadLibrary', args: 'out/libaudio.so' },
        { key: 'f8', command: 'opvet.checkLifecycle', args: 'out/libaudio.so' },
        { key: 'f9', command: 'opvet.traceProgram' },
        { key: 'f10', command: 'opvet.loadExample' },
      ],
    },
  );

  test('Restricted Mode lists plugins', async () => {
    await editor.showSidebar();
    await eventually(editor.tree).toContain('libaudio.so | ONNX Runtime · not loaded');
  });

  test('Restricted Mode checks source', async () => {
    await editor.openFile('host.c');
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(expect.stringContaining('double-env'));
  });

  test('Restricted Mode hides Load Library, refuses it from a key, and runs nothing', async () => {
    expect(await editor.commands('Opvet', 'Opvet: Show Log')).not.toContain('Opvet: Load Library…');
    await editor.page.keyboard.press('F7');
    await eventually(editor.notifications).toContainEqual(
      expect.stringContaining('does not do in Restricted Mode'),
    );
    expect([runsOf(audioPlugin), runsOf(textPlugin)]).toEqual([0, 0]);
  });

  test.each([
    ['Opvet: Check Lifecycle', 'F8', 'Checking a library'],
    ['Opvet: Trace Program…', 'F9', 'Tracing a program'],
    ['Opvet: Load Example Plugin', 'F10', 'Loading the example'],
  ])('Restricted Mode hides and refuses %s', async (title, key, action) => {
    expect(await editor.commands('Opvet', 'Opvet: Show Log')).not.toContain(title);
    await editor.page.keyboard.press(key);
    await eventually(editor.notifications).toContainEqual(
      expect.stringContaining(`${action} runs its code`),
    );
    expect(runsOf(audioPlugin)).toBe(0);
  });

  test('Restricted Mode opens a saved trace', async () => {
    await editor.openTrace('saved.opvet-trace');
    expect(await editor.timeline().locator('main').innerText()).toContain('Saved elsewhere.');
    await editor.command('View: Close Editor');
  });

  test("once trusted, each folder's libraries load with that folder's settings", async () => {
    await editor.grantTrust();
    await eventually(() => editor.tree('libaudio.so')).toContain('    Echo | (float) → float');
    await eventually(() => editor.tree('libtext.so')).toContain('    Unset | (float) → float');
  });

  test('a changed setting applies at once, and a bad one is named', async () => {
    configure(audio, { ...audioSettings('Reverb'), 'opvet.timeoutSeconds': 'soon' });
    await eventually(() => editor.tree('libaudio.so')).toContain('    Reverb | (float) → float');
    await eventually(editor.notifications).toContainEqual(
      expect.stringContaining('opvet.timeoutSeconds is ignored: "soon" is not a number'),
    );
  });

  test('a new build that matches a glob loads by itself', async () => {
    await buildPlugin({ name: 'libnew.so', folder: path.join(audio, 'out'), operator: 'Fresh' });
    await eventually(() => editor.tree('libnew.so')).toContain('    Fresh | (float) → float');
  });

  test("the self-test passes, and names any folder's variable that stops the probe", async () => {
    await editor.command('Opvet: Run Self-Test');
    await eventually(editor.notifications).toContainEqual(
      expect.stringContaining('The self-test passed'),
    );
    configure(text, { 'opvet.environment': { NODE_OPTIONS: '--no-such-flag' } });
    await eventually(async () => {
      await editor.command('Opvet: Run Self-Test');
      return editor.notifications();
    }).toContainEqual(expect.stringMatching(/The self-test failed.*NODE_OPTIONS/));
  });
});
