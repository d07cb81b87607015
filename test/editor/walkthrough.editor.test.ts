// A newcomer's first run, in a window with no folder. Each test goes on from where the one before ended.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { editorParts, eventually, useEditor } from './support/editor';
import { lineOf } from './support/example-project';
import { buildPlugin, crash } from './support/plugin';

const containing = (text) => expect.stringContaining(text);
const shippedHost = path.join(examplesFolder, 'host/host.c');

describeWith(editorParts, 'the walkthrough', () => {
  // Workspace trust is left on, as it is for a newcomer. A window with no folder is trusted.
  const editor = useEditor(() => undefined, { trusted: false });
  const copyOf = (name) => path.join(editor.storage, 'example', name);
  const rules = async () =>
    (await editor.problems()).map((line) => /opvet\(?([a-z-]+)/.exec(line)?.[1]).sort();

  test('the empty view leads to it', async () => {
    await editor.showSidebar();
    const welcome = editor.page.locator('.sidebar .welcome-view-content');
    await eventually(() => welcome.innerText()).toContain('plugin was found here');
    await welcome.getByText('Get started').click();
    await editor.step('operators').waitFor();
    expect(await editor.stepsDone()).toEqual([]);
  });

  test("a build that fails gives the compiler's words, keeps the user's file and ticks nothing", async () => {
    const source = copyOf('ort-ops/ops.c');
    mkdirSync(path.dirname(source), { recursive: true });
    writeFileSync(source, '#error half written\n');
    await editor.stepButton('operators', 'Load Example Plugin');
    await eventually(editor.notifications).toContainEqual(
      expect.stringMatching(/could not build the example: .*half written/),
    );
    expect(readFileSync(source, 'utf8')).toBe('#error half written\n');
    expect(await editor.stepsDone()).toEqual([]);
    rmSync(source);
  });

  test('the first step builds the example and shows its operators', async () => {
    await editor.stepButton('operators', 'Load Example Plugin');
    await eventually(editor.tree).toContain('    Shift | (float, int64?) → float');
    await eventually(editor.stepsDone).toEqual(['operators']);
  });

  test('a click on an operator opens its line, beside the walkthrough', async () => {
    await editor.openRow('Twice', 'ops.c');
    await eventually(editor.cursor).toMatch(`Ln ${lineOf(copyOf('ort-ops/ops.c'), '"Twice"')},`);
    expect(await editor.step('operators').isVisible()).toBe(true);
    await editor.command('View: Close Editor');
  });

  test('the second opens the host on a warning', async () => {
    await editor.stepButton('warning', 'Open host.c');
    await eventually(rules).toEqual(['double-env', 'unsafe-unload']);
    await eventually(editor.cursor).toMatch(`Ln ${lineOf(shippedHost, 'CreateEnv')},`);
    await eventually(editor.stepsDone).toEqual(['operators', 'warning']);
  });

  test('the third offers each fix, and is done after both', async () => {
    // It opens the file again if need be.
    await editor.command('View: Close Editor');
    await editor.stepButton('fix', 'Show Next Fix');
    await editor.chooseAction('Remove the extra create');
    await eventually(rules).toEqual(['unsafe-unload']);
    expect(await editor.stepsDone()).toEqual(['operators', 'warning']);

    // The editor gives up on a slow answer if the cursor has only just moved.
    await editor.withLatency(900, async () => {
      await editor.stepButton('fix', 'Show Next Fix');
      await editor.chooseAction('Move the close');
    });
    await eventually(rules).toEqual([]);
    await eventually(editor.stepsDone).toEqual(['operators', 'warning', 'fix']);
  });

  test('saved fixes are kept, and the bugs come back only when asked for', async () => {
    const saved = () => readFileSync(copyOf('host/host.c'), 'utf8');
    await editor.command('File: Save');
    await eventually(saved).toMatch(/ReleaseSession\(session\);\s+dlclose/);
    await editor.command('Notifications: Clear All Notifications');
    await editor.stepButton('warning', 'Open host.c');
    await eventually(editor.notifications).toContainEqual(containing('with no findings'));
    expect(await rules()).toEqual([]);

    await editor.page.getByRole('button', { name: 'Put the Bugs Back' }).click();
    await eventually(rules).toEqual(['double-env', 'unsafe-unload']);
    expect(saved()).toMatch(/ReleaseSession\(session\);\s+dlclose/);
  });

  test("the last is done once a library of the user's own has loaded", async () => {
    async function load(options, row) {
      const { path: library } = await buildPlugin(options);
      await editor.stepButton('yours', 'Load Library…');
      await editor.pick('Pick a library to load', library, /Load \//);
      await eventually(editor.tree).toContain(`${options.name} | ONNX Runtime · ${row}`);
    }
    await load({ name: 'libbad.so', onRegister: crash }, 'crashed');
    expect(await editor.stepsDone()).toEqual(['operators', 'warning', 'fix']);
    await load({ name: 'libgood.so' }, '1 operator');
    await eventually(editor.stepsDone).toEqual(['operators', 'warning', 'fix', 'yours']);
  });
});
