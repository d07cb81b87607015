// Two folders with awkward names, a plugin whose every word is markup, and a killed extension host.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { awkwardName, markup, markupAsShown, markupInC } from '../stress/support/awkward';
import { compileLibrary, compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { ortPlugin, ortPrelude } from '../support/plugins';
import { breedAndHang, processesMarked } from '../support/processes';
import { scratchFolder } from '../support/scratch';
import { editorParts, eventually, useEditor } from './support/editor';

/** Opvet breaks markup with a zero-width space, and some views draw a space as a fixed one. */
const asRead = (text) => text.replaceAll('\u200b', '').replaceAll('\u00a0', ' ');

describeWith(editorParts, 'stress in the editor', () => {
  const mark = randomUUID();
  let notes;

  /** C statements that note their parent and their working folder in a file, breed and hang. */
  const hangAs = (name) => `FILE *note = fopen("${notes}/${name}", "w");
    fprintf(note, "%d %s", getppid(), getenv("OPVET_JOURNAL") ?: getcwd(NULL, 0));
    fclose(note);
    ${breedAndHang(`${notes}/${name}-hung`)}`;

  const editor = useEditor(async () => {
    notes = scratchFolder();
    const folders = [{ path: 'plain' }, { path: awkwardName }];
    const home = scratchFolder({ 'both.code-workspace': JSON.stringify({ folders }) });
    const [plain, awkward] = folders.map((folder) => path.join(home, folder.path));
    function write(folder, name, content) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }

    const above = '#include <fcntl.h>\n';
    const helpers = path.join(awkward, 'helpers');
    await compileLibrary('int helper(void) { return 0; }', { folder: helpers, name: 'libhelp.so' });
    const ownName = 'char *name = calloc(9, 1); fread(name, 1, 8, fopen("name.txt", "r"));';
    await Promise.all([
      ortPlugin(`${ownName} ADD(new_op(name + helper()));`, {
        above: 'int helper(void);',
        folder: path.join(awkward, 'out'),
        name: 'libnamed.so',
        flags: [`-L${helpers}`, '-lhelp'],
      }),
      ortPlugin(
        `static int calls; puts(${markupInC});
        if (calls++) return api->CreateStatus(ORT_FAIL, ${markupInC});
        api->CreateCustomOpDomain(${markupInC}, &domain); ADD(new_op(${markupInC}));`,
        { folder: path.join(plain, 'out'), name: `${markup}.so` },
      ),
      ortPlugin(hangAs('load'), { above, folder: plain, name: 'libhanging.so' }),
      ortPlugin(`if (getenv("OPVET_JOURNAL")) { ${hangAs('check')} } ADD(new_op("A"));`, {
        above,
        folder: plain,
        name: 'libchecked.so',
      }),
      compileProgram(`${ortPrelude}${above}int main(void) { ${hangAs('trace')} }`, {
        folder: plain,
        name: 'hanging',
      }),
      compileProgram('int main(void) { return *(volatile int *)0; }', {
        folder: awkward,
        name: markup,
      }),
    ]);
    const settings = {
      'opvet.libraries': ['out/*.so'],
      'opvet.searchPaths': ['helpers'],
      'opvet.environment': { MARK: mark },
      'opvet.timeoutSeconds': 600,
    };
    for (const folder of [plain, awkward])
      write(folder, '.vscode/settings.json', JSON.stringify(settings));
    write(plain, 'name.txt', 'Stranger');
    write(awkward, 'name.txt', 'Own');
    const run = { type: 'cppdbg', request: 'launch', environment: [{ name: 'MARK', value: mark }] };
    const configurations = [
      { ...run, name: 'Marked', program: `\${workspaceFolder}/${markup}` },
      { ...run, name: 'Endless', program: '/usr/bin/yes', args: ['A line of a chatty log.'] },
      { ...run, name: 'Counting', program: '/usr/bin/seq', args: ['300000'] },
      { ...run, name: 'Hanging', program: path.join(plain, 'hanging') },
    ];
    write(awkward, '.vscode/launch.json', JSON.stringify({ configurations }));
    const nodes = [node(`${markup}::${markup}`, ['x'], ['y'], { name: markup })];
    write(awkward, `${markup}.onnx`, model(nodes, { opsets: { [markup]: 1 } }));
    return path.join(home, 'both.code-workspace');
  });

  /** Waits until a part of the window shows the markup, and holds that none of it was acted on. */
  async function showsAsText(part, times = 1) {
    const text = async () => asRead((await part.allInnerTexts()).join('\n'));
    await eventually(
      async () => (await text()).split(markupAsShown).length - 1,
    ).toBeGreaterThanOrEqual(times);
    expect(await text()).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
    const actedOn = '.codicon-zap, img[src$="x"], [href*="showLog"], [data-href*="showLog"]';
    expect(await part.locator(actedOn).count()).toBe(0);
  }
  const showsIn = (selector, times) => showsAsText(editor.page.locator(selector), times);
  const markedFile = /zap.*\.so$/;

  test("a library in an awkward folder loads with that folder's search path and files", async () => {
    await editor.showSidebar();
    await eventually(() => editor.tree('libnamed.so')).toContain('    Own | (float) → float');
  });

  test('markup is text in the tree and its tooltips', async () => {
    // The file, the domain and the operator.
    await showsIn('.sidebar', 3);
    await showsAsText(await editor.tooltip(markedFile));
    await showsAsText(await editor.tooltip('Output'));
  });

  test('markup is text in quick picks', async () => {
    await editor.command('Opvet: Go to Operator…');
    await showsIn('.quick-input-list', 3);
    await editor.command('Opvet: Check Lifecycle');
    await showsIn('.quick-input-list', 2);
  });

  test('markup is text in the notification, Problems and the Testing view', async () => {
    await editor.command('Opvet: Check Lifecycle');
    await editor.pick('Library to check', 'zap', markedFile);
    await showsIn('.notifications-toasts');
    await editor.showProblems();
    await showsIn('.markers-panel .marker-message-line', 2);
    await editor.command('Testing: Focus on Test Explorer View');
    await showsIn('.test-explorer');
    await editor.command('Test: Show Output');
    await showsIn('.test-output-peek-tree');
  });

  test('markup is text in the log', async () => {
    await editor.command('Opvet: Show Log');
    await showsIn('.panel .view-lines');
  });

  test("a model's markup is text", async () => {
    await editor.command('Opvet: Check Model…');
    await showsIn('.quick-input-list');
    await editor.pick('Pick a model', 'zap', /zap.*\.onnx$/);
    await showsAsText(editor.row(/zap.*::/), 2);
    await showsAsText(await editor.tooltip(/zap.*::/), 2);
  });

  test("a program's markup is text in its timeline", async () => {
    await editor.command('Opvet: Trace Program…');
    await editor.pick('Program to trace', 'Marked');
    await showsIn('.tab.active');
    await showsAsText(editor.timeline().locator('main'));
  });

  test('a program that prints without end can be stopped, and a long output is whole', async () => {
    await editor.command('Opvet: Trace Program…');
    await editor.pick('Program to trace', 'Endless');
    await eventually(editor.terminalText).toContain('chatty log');
    // Long enough to bury an editor that took all of it.
    await editor.page.waitForTimeout(5000);
    await editor.command('Opvet: Stop Trace');
    await eventually(editor.activeTab).toBe('Trace of yes');

    await editor.command('Opvet: Trace Program…');
    await editor.pick('Program to trace', 'Counting');
    await eventually(editor.terminalText).toMatch(/300000\s+The program exited/);
  });

  test('a killed extension host leaves nothing of a load, a check or a trace', async () => {
    const hung = (name) => eventually(() => existsSync(`${notes}/${name}-hung`)).toBe(true);
    await editor.command('Opvet: Load Library…');
    await editor.pick('Pick a library', 'libhanging.so');
    await hung('load');
    await editor.command('Opvet: Check Lifecycle');
    await editor.pick('Library to check', 'libchecked.so');
    await hung('check');
    await editor.command('Opvet: Trace Program…');
    await editor.pick('Program to trace', 'Hanging');
    await hung('trace');

    const noted = ['load', 'check', 'trace'].map((name) =>
      readFileSync(path.join(notes, name), 'utf8').split(' '),
    );
    // The editor starts a new host, whose own children are not strays.
    const started = processesMarked(mark);
    const left = () => [
      ...processesMarked(mark).filter((id) => started.includes(id)),
      ...noted.map(([, file]) => file).filter(existsSync),
    ];
    expect(left().length).toBeGreaterThanOrEqual(3 * 5);
    process.kill(Number(noted[0][0]), 'SIGKILL');
    await eventually(left).toEqual([]);
  });
});
