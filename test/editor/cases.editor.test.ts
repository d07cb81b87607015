// Cases in a real editor. Each test goes on from where the one before ended.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { examplesFolder } from '../../scripts/examples.mjs';
import { describeWith } from '../support/needs';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';
import { lineOf } from './support/example-project';

const containing = (text) => expect.stringContaining(text);
const example = readFileSync(path.join(examplesFolder, 'ort-kernel/brighten.c'), 'utf8');
const withTail = (code) => example.replace(/\/\* The fix: .* \*\//, code);
const sources = {
  unwritten: example,
  mended: withTail('for (; x < width; x++) out[x] = gain * in[x];'),
  writesPast: withTail('for (; x <= width; x++) out[x] = 0; /* one too many */'),
  readsPast: withTail('for (; x < width; x++) out[x] = in[x + 1]; /* its neighbour */'),
};
const marking = (file) => `#include <stdio.h>
  __attribute__((constructor)) static void mark(void) { fclose(fopen("${file}", "w")); }`;

describeWith(editorParts, 'cases in the editor', () => {
  let folder;
  const inFolder = (name) => path.join(folder, name);
  const casesText = () => readFileSync(inFolder('brighten.opvet.json'), 'utf8');
  function build(source) {
    writeFileSync(inFolder('brighten.c'), source);
    return compileShared(inFolder('brighten.c'), inFolder('libbrighten.so'));
  }
  function writeCases(...items) {
    const common = '"operator": "Brighten", "attributes": { "gain": 2 }';
    const lines = items.map((item) => `    // About this case.\n    { ${common}, ${item} },\n`);
    writeFileSync(inFolder('brighten.opvet.json'), `{\n  "cases": [\n${lines.join('')}  ]\n}\n`);
  }

  const editor = useEditor(
    async () => {
      const settings = { 'opvet.runtime': npmRuntime, 'opvet.timeoutSeconds': 600 };
      folder = scratchFolder({
        '.vscode/settings.json': JSON.stringify(settings),
        'early.opvet.json': JSON.stringify({
          cases: [
            { name: 'ragged', operator: 'Brighten', inputs: [[[1], []]] },
            { name: 'sound', operator: 'Brighten', attributes: { gain: 1 }, inputs: ['2x4'] },
          ],
        }),
      });
      await build(sources.writesPast + marking(inFolder('loaded')));
      return folder;
    },
    {
      trusted: false,
      keybindings: [
        { key: 'f7', command: 'opvet.runCase' },
        { key: 'f8', command: 'opvet.debugCase' },
      ],
    },
  );

  const page = () => editor.webview();
  const status = () => page().locator('.status').allInnerTexts();
  const press = (name) => page().getByRole('button', { name, exact: true }).click();
  const output = () => page().locator('details', { hasText: 'Output 0' });
  const selection = () => output().getByRole('status').innerText();
  const lens = (title) => editor.page.locator('.codelens-decoration a', { hasText: title });
  async function runCase(name) {
    await editor.command('Opvet: Run Case…');
    await editor.pick('Case to run', name);
    await page().getByRole('heading', { name }).waitFor();
  }

  test('in Restricted Mode a mistake is in Problems, and no case runs', async () => {
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(containing('early.opvet.json: '));
    expect(await editor.commands('Opvet: ', 'Opvet: Show Log')).not.toContain('Opvet: Run Case…');
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.command('Test: Run All Tests');
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
    for (const [key, prompt, action] of [
      ['F7', 'Case to run', 'Testing'],
      ['F8', 'Case to debug', 'Debugging'],
    ]) {
      await editor.page.keyboard.press(key);
      await editor.pick(prompt, 'sound');
      await eventually(editor.notifications).toContainEqual(
        containing(`${action} an operator runs its code`),
      );
    }
    expect(existsSync(inFolder('loaded'))).toBe(false);
    await editor.grantTrust();
    rmSync(inFolder('early.opvet.json'));
    await eventually(editor.problems).toEqual([]);
  });

  test("a row leads to a failing case, and that to the kernel's line", async () => {
    await editor.showSidebar();
    await editor.useUp('libbrighten.so', 'Load Library…');
    await editor.row('Brighten').locator('.monaco-tl-twistie.collapsible').click();
    await eventually(editor.tree).toContain('      gain | float, required');
    await editor.rowAction('Brighten', 'Run Operator…');
    await eventually(status).toEqual([expect.stringMatching(/failed|crashed/)]);
    expect(existsSync(inFolder('loaded'))).toBe(true);
    expect(JSON.parse(casesText()).cases).toMatchObject([
      { operator: 'image::Brighten', attributes: { gain: 1 } },
    ]);
    const line = lineOf(inFolder('brighten.c'), 'one too many');
    // Older editors show the test's results in that place.
    await editor.showProblems();
    await eventually(editor.problems).toContainEqual(
      expect.stringMatching(`^brighten.c: .*kernel-memory.*Ln ${line},`),
    );
    expect(await page().locator('li code').innerText()).toMatch(/^opvet run .*'Brighten runs'$/);
    await press(`brighten.c:${line}`);
    await eventually(editor.activeTab).toBe('brighten.c');
    await eventually(editor.cursor).toContain(`Ln ${line},`);
  });

  test('a continuous run turns green after a rebuild, and the problem goes', async () => {
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.command('Test: Start Continuous Run');
    const profiles = editor.page.locator('.quick-input-widget');
    await profiles.locator('.monaco-list-row', { hasText: 'Run Cases' }).click();
    await profiles.getByRole('button', { name: 'OK' }).click();
    await eventually(editor.testRows).toContainEqual(containing('Opvet Cases (Failed)'));
    await build(sources.mended);
    await eventually(editor.testRows).toContainEqual(containing('Opvet Cases (Passed)'));
    await eventually(status).toEqual(['passed']);
    await editor.showProblems();
    await eventually(editor.problems).toEqual([]);
    await editor.command('Test: Stop Continuous Run');
  });

  test('a wrong element is marked, and accepting the outputs keeps the comments', async () => {
    writeCases(
      '"name": "small", "inputs": [[[1, 2, 3], [4, "NaN", 6]]], "expect": [[[2, 4, 6], /* why */ [8, "NaN", 13]]]',
      '"name": "large", "inputs": ["1000x1001"]',
    );
    await editor.openFile('brighten.opvet.json');
    await eventually(editor.editorText).toContain('"large"');
    await eventually(() => lens('Debug').count()).toBe(2);
    await lens(/^Run$/).first().click();
    await eventually(status).toEqual(['failed']);
    expect(await output().locator('.wrong[role=gridcell]').allInnerTexts()).toEqual(['12\n≠ 13']);
    expect(await selection()).toBe('[1, 2] is 12, which is wrong. Expected: 13.');
    await eventually(editor.problems).toContainEqual(containing('wrong-result'));

    await press('Accept Outputs');
    await eventually(status).toEqual(['passed']);
    expect(casesText()).toContain('"expect": [[[2, 4, 6], [8, "NaN", 12]]]');
    expect(casesText().match(/About this case|why/g)).toHaveLength(3);
    await eventually(editor.problems).toEqual([]);
  });

  test('a million elements go to a file when accepted', async () => {
    await runCase('large');
    await editor.command('Opvet: Accept Outputs');
    await eventually(casesText).toContain('"expect": ["brighten-expected/large-output-0.npy"]');
    await output().getByText('as expected').waitFor();
    expect(existsSync(inFolder('brighten-expected/large-output-0.npy'))).toBe(true);
  });

  test('the keyboard reaches each unwritten one, and only those in sight are drawn', async () => {
    await build(sources.unwritten);
    await page().getByText('has changed since this run').waitFor();
    await press('Run Again');
    await output().getByText('1,000 unwritten').waitFor();
    const table = output().getByRole('grid');
    await editor.enter(table);
    for (const [key, wanted] of [
      ['n', /^\[1, 1000\] was never written. Expected: \d/],
      ['Control+End', /^\[999, 1000\] was never written/],
      ['ArrowLeft', /^\[999, 999\] is (\S+)\. Expected: \1\.$/],
    ]) {
      await table.press(key);
      expect(await selection()).toMatch(wanted);
      expect(await table.locator('[aria-selected=true]').getAttribute('aria-label')).toMatch(
        wanted,
      );
    }
    expect(await table.getByRole('gridcell').count()).toBeLessThan(200);
    await editor.command('Opvet: Accept Outputs');
    await eventually(editor.notifications).toContainEqual(containing('Mend the kernel first'));
  });

  test('the page and its heat map follow the theme', async () => {
    const colours = () =>
      output()
        .locator('canvas')
        .evaluate((canvas) => ({
          text: getComputedStyle(canvas).color,
          map: canvas.getContext('2d').getImageData(0, 0, 1, 1).data.join(),
        }));
    const light = await colours();
    await editor.command('Preferences: Toggle between Light/Dark Themes');
    await eventually(async () => (await colours()).map).not.toBe(light.map);
    expect((await colours()).text).not.toBe(light.text);
  });

  test('Debug stops in the kernel, whatever the case is named', async () => {
    const name = '-a "b" $(c) ${d}';
    await editor.command('View: Close All Editor Groups');
    writeCases(`"name": ${JSON.stringify(name)}, "inputs": ["2x4"]`);
    await editor.openFile('brighten.opvet.json');
    await eventually(editor.editorText).toContain('"2x4"');
    await eventually(() => lens('Debug').count()).toBe(1);
    await lens('Debug').click();
    await eventually(editor.terminalText).toMatch(/brighten \(.*\(gdb\)/s);
    await editor.command('Terminal: Kill All Terminals');
  });

  test("the file completes the loaded library's names", async () => {
    const start = '{ "cases": [{ "operator": "Brighten", "inputs": [], "attributes": { ';
    writeFileSync(inFolder('brighten.opvet.json'), `${start} } }] }`);
    await eventually(editor.editorText).toContain(start);
    await editor.openFile('brighten.opvet.json', 1, start.length + 1);
    await editor.page.keyboard.press('Control+Space');
    await editor.page
      .locator('.suggest-widget .monaco-list-row', { hasText: /gain.*float/ })
      .click();
    await editor.command('File: Save');
    await eventually(casesText).toContain('"gain": 1.0');
  });

  test('Check Lifecycle runs the cases, with a row for each', async () => {
    writeCases('"name": "odd", "inputs": ["2x5"]');
    await editor.command('Testing: Focus on Test Explorer View');
    const library = editor.page.locator('.test-explorer .monaco-list-row', {
      hasText: 'libbrighten.so',
    });
    await library.click();
    await editor.page.keyboard.press('ArrowRight');
    await library.getByRole('button', { name: 'Run Test' }).click();
    await eventually(editor.testRows).toContainEqual(containing('image::Brighten: odd (Failed)'));
    await editor.showSidebar();
    await eventually(editor.tree).toContain('    image::Brighten | failed · "odd"');
  });

  test('a hint about guessed inputs offers to write a case', async () => {
    writeCases();
    await build(sources.readsPast);
    await editor.showSidebar();
    await editor.rowAction('libbrighten.so', 'Check Lifecycle');
    await editor.showProblems();
    await editor.goToProblem('kernel-memory');
    await editor.quickFix('Write a case for image::Brighten');
    await page().getByRole('heading', { name: 'Brighten runs' }).waitFor();
    expect(await page().locator('li.error').first().innerText()).toContain('kernel-memory');
  });
});
