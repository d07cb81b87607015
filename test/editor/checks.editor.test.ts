// Check Lifecycle in a real editor. Each test goes on from where the one before ended.
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { processesMarked } from '../support/processes';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { buildPlugin, runsOf } from './support/plugin';

const containing = (text) => expect.stringContaining(text);
const leaveHandler = 'signal(SIGUSR2, (void (*)(int))destroy);';
/** Only a check preloads the observer, so a plain load goes through. */
const hangInChecks =
  'if (getenv("OPVET_JOURNAL")) execlp("env", "env", "STUCK_IN_" FOLDER "=1", "sleep", "600", NULL);';
/** With this, the checks that need a runtime are skipped whichever the machine has. */
const unloadableRuntime = 'extern int absent; void *OrtGetApiBase(void) { return &absent; }';

describeWith(editorParts, 'lifecycle checks in the editor', () => {
  let folder, first;
  const build = (onRegister, options) =>
    buildPlugin({ name: 'libops.so', folder, onRegister, ...options });

  const editor = useEditor(
    async () => {
      // A remote window takes a machine's setting from the workspace, but not from the user's file.
      const settings = { 'opvet.runtime': 'libonnxruntime.so' };
      folder = scratchFolder({ '.vscode/settings.json': JSON.stringify(settings) });
      await compileLibrary(unloadableRuntime, { name: 'libonnxruntime.so', folder });
      first = await build(leaveHandler);
      return folder;
    },
    { settings: { 'opvet.timeoutSeconds': 600 } },
  );

  const tree = async () => (await editor.tree()).join('\n');
  const loadUnload = (state) => containing(`Load, register and unload (${state})`);

  test('a fault changes the unload row, and lands on its source line', async () => {
    await editor.showSidebar();
    await editor.row('libops.so').waitFor();
    await editor.command('Opvet: Check Lifecycle');
    await editor.pick('Library to check', 'libops.so');
    await eventually(editor.tree).toContain('  Unsafe to unload');
    expect(await editor.tree()).toContain('    Load, register and unload | failed');
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(
      expect.stringMatching(/^libops.c: .*SIGUSR2.*unsafe-unload.*Ln \d\d/),
    );
  });

  test('the Testing view has the failure with its message, and the reason for a skip', async () => {
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.page.locator('.test-explorer .monaco-list-row').first().click();
    await editor.page.keyboard.press('ArrowRight');
    await eventually(editor.testRows).toContainEqual(loadUnload('Failed'));
    await eventually(editor.testRows).toContainEqual(
      expect.stringMatching(/^worker-thread: .*does not load.*\(Skipped\)/i),
    );
    await editor.command('Test Results: Focus on Test Results View');
    const results = editor.page.locator('.test-output-peek-tree .monaco-list-row');
    await results.filter({ hasText: 'SIGUSR2' }).first().waitFor();
    await editor.showProblems();
  });

  test('the evidence outlasts a reload, and Unload Library gives it', async () => {
    await editor.showSidebar();
    const runs = runsOf(first);
    await editor.rowAction('libops.so', 'Reload Library');
    await eventually(() => runsOf(first)).toBeGreaterThan(runs);
    await eventually(tree).toMatch(/1 operator\n[^]*Unsafe to unload/);
    await editor.useUp('libops.so', 'Unload Library');
    await eventually(editor.notifications).toContainEqual(
      expect.stringMatching(/Take care in a real host: .*SIGUSR2/),
    );
  });

  test('the Testing view no longer vouches for a library that is unloaded', async () => {
    await editor.command('Testing: Focus on Test Explorer View');
    await eventually(editor.testRows).toContainEqual(containing('out of date · libops.so'));
    await editor.showSidebar();
  });

  test("a rebuild clears what the row's button found", async () => {
    await editor.rowAction('libops.so', 'Check Lifecycle');
    await eventually(tree).toContain('Unsafe to unload');
    await build('', { operator: 'Mended' });
    await eventually(tree).toContain('Mended');
    expect(await tree()).not.toMatch(/Unsafe to unload|Lifecycle checks/);
    await eventually(editor.problems).not.toContainEqual(containing('SIGUSR2'));
  });

  test('a continuous run checks each new build', async () => {
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.command('Test: Start Continuous Run');
    await eventually(editor.testRows).toContainEqual(loadUnload('Passed'));
    await build(leaveHandler);
    await eventually(editor.testRows).toContainEqual(loadUnload('Failed'));
    await editor.command('Test: Stop Continuous Run');
  });

  async function cancelTestRun() {
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.page.locator('.sidebar').getByRole('button', { name: 'Cancel Test Run' }).click();
    await editor.showSidebar();
  }

  test.each([
    ['the Testing view', 'Test: Run All Tests', cancelTestRun],
    ['the row', undefined, () => editor.useUp('libops.so', 'Cancel Checks')],
  ])('cancelling from %s ends the children', async (from, command, cancel) => {
    const name = path.basename(folder);
    await build(hangInChecks, { operator: from, flags: [`-DFOLDER="${name}"`] });
    await editor.showSidebar();
    await editor.row(from).waitFor();
    await (command ? editor.command(command) : editor.rowAction('libops.so', 'Check Lifecycle'));
    await eventually(() => processesMarked(`STUCK_IN_${name}`)).not.toEqual([]);
    await cancel();
    await eventually(() => processesMarked(`STUCK_IN_${name}`)).toEqual([]);
    await eventually(tree).not.toContain('Lifecycle checks');
  });
});
