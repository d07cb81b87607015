// One session in a real editor. Each test goes on from where the one before ended.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { lineOf } from './support/example-project';

const hostPath = path.join(examplesFolder, 'host/host.c');
const host = readFileSync(hostPath, 'utf8');
const bothIn = (file) => [`${file} double-env`, `${file} unsafe-unload`];

describeWith(editorParts, 'source findings in the editor', () => {
  let folder;
  const editor = useEditor(() => {
    folder = scratchFolder({
      'host.c': host,
      'more/kernel.cu': host,
      'ignored/copy.c': host,
      'ignored/device.hip': host,
      '.gitignore': 'ignored/\n',
      // This lets Go to File find them. Git and Opvet do not read it.
      '.ignore': '!ignored/\n',
    });
    cpSync(path.join(examplesFolder, 'include/ort_abi.h'), path.join(folder, 'ort_abi.h'));
    return folder;
  });

  /** Problems as sorted `file rule` pairs. */
  const found = async () =>
    (await editor.problems())
      .map((line) => line.replace(/^(.*?): .*opvet\(?([a-z-]+).*$/, '$1 $2'))
      .sort();

  function configure(settings) {
    mkdirSync(path.join(folder, '.vscode'), { recursive: true });
    writeFileSync(path.join(folder, '.vscode/settings.json'), JSON.stringify(settings));
  }

  test('an open file has both warnings in Problems, on their lines', async () => {
    await editor.showProblems();
    await editor.openFile('host.c');
    await eventually(found).toEqual(bothIn('host.c'));
    expect(await editor.problems()).toEqual(
      expect.arrayContaining([
        expect.stringMatching(`double-env.*Ln ${lineOf(hostPath, 'CreateEnv')},`),
        expect.stringMatching(`unsafe-unload.*Ln ${lineOf(hostPath, 'dlclose')},`),
      ]),
    );
    const related = editor.page.locator('.markers-panel .monaco-list-row[aria-level="3"]');
    expect(await related.count()).toBeGreaterThan(0);
  });

  test('findings follow typing, with nothing saved', async () => {
    await editor.openFile('host.c', lineOf(hostPath, 'dlclose'));
    await editor.page.keyboard.type('//');
    await eventually(found).toEqual(['host.c double-env']);
    await editor.command('File: Revert File');
    await eventually(found).toEqual(bothIn('host.c'));
  });

  test('a quick fix clears its finding', async () => {
    await editor.goToProblem('double-env');
    await editor.quickFix('Remove');
    await eventually(found).toEqual(['host.c unsafe-unload']);
  });

  test('a finding can be ignored with a reason', async () => {
    await editor.goToProblem('unsafe-unload');
    await editor.quickFix('Ignore unsafe-unload');
    await editor.answer('Ignore unsafe-unload', 'the library is pinned');
    await eventually(editor.editorText).toContain(
      '  // opvet-ignore unsafe-unload: the library is pinned',
    );
    await eventually(found).toEqual([]);
    await editor.command('File: Revert File');
    await eventually(found).toEqual(bothIn('host.c'));
  });

  test('Scan Workspace covers closed files, but not ignored ones', async () => {
    await editor.command('Opvet: Scan Workspace');
    await eventually(found).toEqual([...bothIn('host.c'), ...bothIn('kernel.cu')]);
    await eventually(editor.notifications).toContainEqual(expect.stringMatching(/: 4 findings\.$/));
  });

  test('opvet.rules and opvet.exclude apply at once', async () => {
    configure({ 'opvet.rules': { 'double-env': 'off' } });
    await eventually(found).toEqual(['host.c unsafe-unload', 'kernel.cu unsafe-unload']);
    configure({ 'opvet.exclude': ['more'] });
    await eventually(found).toEqual(bothIn('host.c'));
    configure({});
    await eventually(found).toEqual([...bothIn('host.c'), ...bothIn('kernel.cu')]);
  });

  test('findings follow the disk', async () => {
    writeFileSync(path.join(folder, 'ignored/late.c'), host);
    writeFileSync(path.join(folder, 'new.cc'), host);
    rmSync(path.join(folder, 'more'), { recursive: true });
    await eventually(found).toEqual([...bothIn('host.c'), ...bothIn('new.cc')]);
  });

  test('an open file is checked though git ignores it, or VS Code knows no language for it', async () => {
    const before = await found();
    await editor.openFile('device.hip');
    await eventually(found).toEqual([...bothIn('device.hip'), ...before]);
  });

  test('a line in doubt is named, until files.encoding says how to read it', async () => {
    const doubts = async () => (await editor.problems()).filter((each) => /^kanji/.test(each));
    // The panel draws only the rows that fit.
    rmSync(path.join(folder, 'new.cc'));
    const comment = Buffer.from('// \x95\x5c\n', 'latin1');
    const code = ['void run() {\nOrt::Env env;\n', comment, 'use(env);\n}\n'];
    writeFileSync(
      path.join(folder, 'kanji.cc'),
      Buffer.concat(code.map((each) => Buffer.from(each))),
    );
    await eventually(doubts).toEqual([expect.stringMatching(/Not checked: .*encoding.*Ln 3,/)]);
    configure({ 'files.encoding': 'shiftjis' });
    await eventually(doubts).toEqual([]);
  });

  test("a finding's code opens the rule's page", async () => {
    await editor.problem('double-env').first().locator('a.monaco-link').click();
    expect(await editor.webview().locator('h1').innerText()).toContain('double-env');
  });
});
