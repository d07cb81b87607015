import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { createProject } from '../../src/editor/source/project';
import { startLinter } from '../../src/engine/source/threaded-linter';
import { scratchFolder } from '../support/scratch';

const host = readFileSync(path.join(examplesFolder, 'host/host.c'), 'utf8');

function open(files) {
  const folder = scratchFolder(files);
  const texts = new Map();
  const shown = new Map();
  const project = createProject({
    startLinter: () => startLinter({ folders: [folder] }),
    applyPolicy: (result) => result,
    openText: (file) => texts.get(file),
    inWorkspace: () => true,
    publish: (file, result) => shown.set(file, result?.findings ?? []),
    onError(error) {
      throw error;
    },
  });
  onTestFinished(project.dispose);
  return {
    project,
    rules: () => [...shown.values()].flatMap((findings) => findings.map(({ rule }) => rule)).sort(),
    /** Without text, closes the file. */
    async edit(name, text) {
      texts.set(path.join(folder, name), text);
      project.touch(path.join(folder, name));
      await project.flush();
    },
  };
}

const both = ['double-env', 'unsafe-unload'];

test('before a scan, findings go with their editor', async () => {
  const { edit, rules } = open({ 'host.c': host });
  await edit('host.c', host);
  expect(rules()).toEqual(both);
  await edit('host.c');
  expect(rules()).toEqual([]);
});

test("after a scan, closing an edited file brings back the disk's findings", async () => {
  const { project, edit, rules } = open({ 'host.c': host });
  await project.scan({});
  await edit('host.c', '');
  expect(rules()).toEqual([]);
  await edit('host.c');
  expect(rules()).toEqual(both);
});

test('an edit to a header refreshes the file that includes it', async () => {
  const helper = (body) => `static inline void finish(void *handle) { ${body} }\n`;
  const text = `#include "finish.h"\n${host.replace('dlclose(library)', 'finish(library)')}`;
  const { edit, rules } = open({ 'host.c': text, 'finish.h': helper('') });
  await edit('host.c', text);
  expect(rules()).toEqual(['double-env']);
  await edit('finish.h', helper('dlclose(handle);'));
  expect(rules()).toEqual(both);
});

test('a cancelled scan shows nothing, and the next one works', async () => {
  const { project, rules } = open({ 'a.c': host, 'b.c': host });
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('Cancelled'));
  await expect(project.scan({ signal: controller.signal, onProgress })).rejects.toThrow(
    'Cancelled',
  );
  expect(rules()).toEqual([]);
  await project.scan({});
  expect(rules()).toHaveLength(4);
});
