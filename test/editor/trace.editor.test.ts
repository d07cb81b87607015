// Trace Program and the timeline in a real editor. Each test goes on from where the one before ended.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile, compileShared } from '../../scripts/compile.mjs';
import { writeTrace } from '../../src/engine/observe/trace-file';
import { compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { processesMarked } from '../support/processes';
import { npmRuntime } from '../support/runtimes';
import { editorParts, eventually, useEditor } from './support/editor';
import { exampleProject, hostArguments, lineOf } from './support/example-project';
import { crowdedTrace, traceWith } from './support/traces';

const containing = (text) => expect.stringContaining(text);
const markup = '<img src=x onerror=alert(1)><b>bold</b>';

function savedTraces() {
  const finding = (file) => ({
    rule: 'double-env',
    severity: 'warning',
    message: markup,
    location: { path: file, line: 5 },
    related: [],
  });
  return {
    crowded: crowdedTrace(),
    later: { ...traceWith(), version: 2 },
    damaged: { ...traceWith(), findings: 'none' },
    foreign: traceWith({
      findings: ['/ci/checkout/ort-ops/ops.c', '/ci/checkout/build/host'].map(finding),
      notes: [markup],
      bars: [{ id: 1, kind: 'library', label: markup, process: 1, start: 1 }],
    }),
  };
}

describeWith({ ...editorParts, 'onnxruntime-node': npmRuntime }, 'traces in the editor', () => {
  let realFolder, folder, closeLine;
  const inProject = (name) => path.join(realFolder, name);

  const editor = useEditor(async () => {
    // The workspace is opened through a link, and debug information has the real paths.
    realFolder = await exampleProject();
    folder = `${realFolder}-link`;
    symlinkSync(realFolder, folder);
    await compile(inProject('host/host.c'), inProject('build/host'), ['-ldl']);
    closeLine = lineOf(path.join(folder, 'host/host.c'), 'dlclose(');
    const write = (name, data) => writeFileSync(path.join(folder, name), JSON.stringify(data));
    const host = {
      type: 'cppdbg',
      request: 'launch',
      program: '${workspaceFolder}/build/host',
      args: hostArguments(folder),
    };
    mkdirSync(path.join(folder, '.vscode'), { recursive: true });
    write('.vscode/launch.json', {
      configurations: [
        { ...host, name: 'Host', preLaunchTask: 'prepare' },
        { ...host, name: 'Unbuilt', preLaunchTask: 'broken' },
        { ...host, name: 'Chained', preLaunchTask: 'after' },
        { ...host, name: 'Grouped', preLaunchTask: 'all' },
        { ...host, name: 'Twin', program: '/bin/false' },
        {
          ...host,
          name: 'Twin',
          program: '/bin/echo',
          args: ['${fileBasename}'],
          preLaunchTask: 'good',
        },
        { ...host, name: 'Asking', args: ['${input:model}'] },
      ],
    });
    write('.vscode/tasks.json', {
      version: '2.0.0',
      tasks: [
        { label: 'prepare', type: 'process', command: 'touch', args: ['prepared'] },
        { label: 'broken', type: 'process', command: 'false' },
        { label: 'after', type: 'process', command: 'true', dependsOn: 'broken' },
        { label: 'all', dependsOn: ['prepare', 'broken'] },
        { label: 'good', dependsOn: 'prepare' },
      ],
    });
    for (const [name, trace] of Object.entries(savedTraces())) write(`${name}.opvet-trace`, trace);
    return folder;
  });

  async function trace(label) {
    await editor.command('Opvet: Trace Program…');
    await editor.pick('Program to trace', label);
  }

  async function follow(link) {
    await editor.enter(link);
    await link.click();
  }

  const page = () => editor.timeline();
  const text = () => page().locator('main').innerText();
  const focused = () => page().locator(':focus').getAttribute('aria-label');
  const row = (label) => page().getByRole('row').filter({ hasText: label });
  const unloadProblems = async () =>
    (await editor.problems()).filter((problem) => problem.includes('unsafe-unload'));

  test('traces a launch configuration after its task, and puts the fault on its line', async () => {
    await trace('Host');
    await eventually(editor.activeTab).toBe('Trace of host');
    expect(existsSync(path.join(folder, 'prepared'))).toBe(true);
    await editor.showProblems();
    await eventually(unloadProblems).toEqual([
      expect.stringMatching(new RegExp(`^host.c: libort_ops.so is closed.*Ln ${closeLine},`)),
    ]);
  });

  test("the timeline has the library, the Env's count, the session and the fault", async () => {
    await row('libort_ops.so')
      .getByRole('gridcell', { name: /unsafe-unload/ })
      .waitFor();
    await row('Env')
      .getByRole('gridcell', { name: /count 2/ })
      .waitFor();
    await page().getByRole('rowgroup', { name: 'Sessions' }).waitFor();
    expect(await text()).toContain('libort_ops.so is closed');
  });

  test("Tab leads to the timeline's first cell", async () => {
    await editor.enter(page().getByRole('button', { name: 'Fit the whole run' }));
    await editor.page.keyboard.press('Tab');
    await eventually(focused).toMatch(/^libonnxruntime.*Loaded/);
  });

  test('the keyboard moves through the timeline and opens the source', async () => {
    await editor.enter(row('libort_ops.so').getByRole('gridcell').first());
    await editor.page.keyboard.press('Control+Home');
    await eventually(focused).toMatch(/^libonnxruntime.*Loaded/);
    await row('libort_ops.so').getByRole('gridcell').first().press('ArrowRight');
    await eventually(focused).toMatch(/^libort_ops.so: Unloaded/);
    await editor.page.keyboard.press('Enter');
    await eventually(editor.activeTab).toBe('host.c');
    await eventually(editor.cursor).toMatch(new RegExp(`^Ln ${closeLine},`));
  });

  test('a fault that the source rules also report is listed once', async () => {
    const hasReadSource = containing('The library is closed');
    await editor.command('Opvet: Clear Trace');
    await eventually(unloadProblems).toEqual([hasReadSource]);
    await trace('Repeat the last trace');
    await eventually(editor.activeTab).toBe('Trace of host');
    await editor.showProblems();
    await eventually(unloadProblems).toEqual([containing('libort_ops.so is closed')]);
  });

  const traced = async () =>
    (await unloadProblems()).filter((problem) => problem.includes('libort_ops.so is closed'));
  const onLine = (line, start = 'libort_ops.so is closed') => [
    expect.stringMatching(new RegExp(`^host.c: ${start}.*Ln ${line},`)),
  ];

  test('a traced finding moves with its line, and the timeline leads there', async () => {
    await editor.openFile('host.c');
    await editor.page.keyboard.type('\n\n\n');
    await eventually(unloadProblems).toEqual(onLine(closeLine + 3));
    await editor.command('Opvet: Show Timeline');
    await follow(
      page()
        .getByRole('button', { name: `host.c:${closeLine}` })
        .first(),
    );
    await eventually(editor.cursor).toMatch(new RegExp(`^Ln ${closeLine + 3},`));
  });

  test('an unsaved ignore comment clears it, and a change to its line marks it', async () => {
    await editor.openFile('host.c', closeLine + 3, 3);
    await editor.quickFix('Ignore unsafe-unload');
    await editor.answer('Ignore unsafe-unload', 'it is pinned');
    await eventually(unloadProblems).toEqual([]);
    await editor.command('File: Revert File');
    await eventually(unloadProblems).toEqual(onLine(closeLine));

    await editor.openFile('host.c', closeLine, 3);
    await editor.page.keyboard.type('//');
    await eventually(unloadProblems).toEqual(
      onLine(closeLine, 'Out of date: Its line has changed'),
    );
    await editor.command('File: Revert File');
    await eventually(unloadProblems).toEqual(onLine(closeLine));
    await editor.command('View: Close All Editors');
  });

  test('it follows a change on disk, and its rule can be turned off', async () => {
    const file = inProject('host/host.c');
    const original = readFileSync(file, 'utf8');
    writeFileSync(file, `\n${original}`);
    await eventually(traced).toEqual(onLine(closeLine + 1));
    writeFileSync(file, original);

    await editor.command('Opvet: Show Timeline');
    await eventually(text).toContain('libort_ops.so is closed');
    writeFileSync(inProject('opvet.json'), '{ "rules": { "unsafe-unload": "off" } }');
    await eventually(traced).toEqual([]);
    await eventually(text).not.toContain('libort_ops.so is closed');
    writeFileSync(inProject('opvet.json'), '{}');
    await eventually(traced).toEqual(onLine(closeLine));
  });

  test('a rebuilt library puts the findings and the timeline out of date', async () => {
    await compileShared(inProject('ort-ops/ops.c'), inProject('build/libort_ops.so'), []);
    const notice = 'Out of date: libort_ops.so has changed since the trace.';
    await eventually(text).toContain(notice);
    // The source rules' account takes over while VS Code still holds the file.
    await eventually(unloadProblems).toEqual(
      onLine(closeLine, `(${notice}|The library is closed)`),
    );
  });

  test('saves the trace, reopens it, and a click opens the source', async () => {
    await page().getByRole('button', { name: 'Save Trace…' }).click();
    const file = path.join(folder, 'host.opvet-trace');
    const name = editor.page.locator('.quick-input-box input');
    await eventually(() => name.inputValue()).toBe(file);
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await eventually(() => existsSync(file) && readFileSync(file, 'utf8')).toMatch(
      /unsafe-unload.*\n$/,
    );

    await editor.command('View: Close All Editors');
    await editor.openTrace('host.opvet-trace');
    await follow(row('Env').getByRole('gridcell', { name: /count 2/ }));
    await eventually(editor.activeTab).toBe('host.c');
    const line = lineOf(path.join(folder, 'host/host.c'), 'CreateEnv(');
    await eventually(editor.cursor).toMatch(new RegExp(`^Ln ${line},`));
  });

  test('an open trace shows the run that is saved over it', async () => {
    await writeTrace(inProject('host.opvet-trace'), traceWith({ notes: ['The later run.'] }));
    await eventually(text).toContain('The later run.');
  });

  test('the second configuration of a name runs, and repeats with the file that it had', async () => {
    await editor.command('Opvet: Trace Program…');
    // A long list may scroll under a click, so this goes by keys.
    const input = editor.page.getByPlaceholder('Program to trace');
    await input.fill('Twin');
    await eventually(editor.choices).toMatchObject([
      { label: 'Twin' },
      { label: 'Twin', text: expect.stringContaining('/bin/echo') },
      { label: 'Type a command…' },
    ]);
    await input.press('ArrowDown');
    await input.press('Enter');
    await eventually(editor.terminalText).toContain('Tracing /bin/echo host.c');
    await eventually(editor.activeTab).toBe('Trace of echo');

    await editor.command('View: Close All Editors');
    await trace('Repeat the last trace');
    await eventually(text).toContain('/bin/echo host.c');
  });

  test('a typed command has its input and output in a terminal, and can be stopped', async () => {
    await editor.command('View: Close All Editors');
    const mark = `TRACED_IN=${path.basename(path.dirname(folder))}`;
    await trace('Type a command…');
    await editor.answer('Trace Program', `${mark} sed -u "s/.*/heard & twice/"`);
    await eventually(editor.terminalText).toContain('Tracing sed');
    await eventually(() => processesMarked(mark)).toHaveLength(1);
    await editor.page.locator('.terminal-wrapper.active textarea').pressSequentially('hello\n');
    await eventually(editor.terminalText).toContain('heard hello twice');

    await editor.command('Opvet: Stop Trace');
    await eventually(text).toContain('was ended by SIGTERM');
    expect(await text()).toContain('Opvet stopped it, so the rest of its run is not checked.');
    expect(processesMarked(mark)).toEqual([]);
  });

  test('a program that cannot be watched is named in the terminal and under the timeline', async () => {
    await compileProgram('int main(void) {}', { folder, name: 'static', flags: ['-static'] });
    await trace('Type a command…');
    await editor.answer('Trace Program', 'timeout 60 ./static');
    await eventually(text).toContain(`${realFolder}/static: It is linked statically`);
    expect(await text()).toContain('with 0 findings and 1 part skipped.');
    await eventually(editor.terminalText).toContain('0 findings and 1 part skipped');
  });

  test.each([
    ['Unbuilt', 'The task "broken" exited with status 1, so nothing was traced.'],
    [
      'Chained',
      'The task "broken" exited with status 1, so "after" did not finish and nothing was traced.',
    ],
    [
      'Grouped',
      'The task "broken" exited with status 1, so "all" did not finish and nothing was traced.',
    ],
    ['Asking', 'Cannot trace "Asking": Opvet cannot resolve ${input:model}.'],
  ])('says why the configuration %s cannot be traced', async (name, message) => {
    await trace(name);
    await eventually(editor.notifications).toContain(message);
  });

  test("an operator's source opens under the workspace's own path", async () => {
    await editor.command('View: Close All Editors');
    await editor.openFile('ops.c');
    await editor.command('Opvet: Load Library…');
    await editor.pick('Pick a library to load', 'libort_ops.so');
    await editor.clickUntil('Twice', async () => /^Ln (?!1,)/.test(await editor.cursor()));
    expect(await editor.page.locator('.tab', { hasText: 'ops.c' }).count()).toBe(1);
  });

  async function open(name) {
    await editor.command('View: Close All Editors');
    await editor.openTrace(`${name}.opvet-trace`);
  }

  test.each([
    ['later', 'from a later Opvet'],
    ['damaged', 'is damaged at findings'],
  ])('a %s file gets its error', async (name, message) => {
    await open(name);
    await eventually(text).toContain(message);
  });

  test('a full trace says what it left out, and zooms in on a burst', async () => {
    await open('crowded');
    await eventually(text).toContain('300 shown, 4,500 more left out');
    await page().getByRole('button', { name: 'Time', exact: true }).click();
    await page().locator('[tabindex="0"]').press('Control+End');
    await eventually(focused).toMatch(/^thread 1199: Ended/);

    const width = async () => (await page().locator('.bar').last().boundingBox()).width;
    expect(await width()).toBeLessThan(3);
    for (let step = 0; step < 6; step++) await editor.page.keyboard.press('+');
    await eventually(width).toBeGreaterThan(50);
  });

  test("someone else's trace stays text, and opens only text files", async () => {
    await open('foreign');
    await eventually(async () => (await text()).split(markup).length - 1).toBe(4);
    expect(await page().locator('img, b').count()).toBe(0);

    await follow(page().getByRole('button', { name: 'host:5' }));
    await eventually(editor.notifications).toContain(
      `${folder}/build/host cannot be opened as text.`,
    );
    await follow(page().getByRole('button', { name: 'ops.c:5' }));
    await eventually(editor.activeTab).toBe('ops.c');
  });
});
