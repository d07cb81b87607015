import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startLinter } from '../../src/engine/source/threaded-linter';
import { distFolder } from '../support/cli';
import { scratchFolder } from '../support/scratch';

const header = (storage) => `struct Model { void load(); ${storage} };`;
const faulty = 'Ort::Session load() { Ort::Env env; return Ort::Session(env, path, options); }';

function open(files, settings = {}, script = undefined) {
  const folder = scratchFolder(files);
  const linter = startLinter({ folders: [folder], ...settings }, script);
  onTestFinished(() => linter.dispose());
  return { linter, at: (name) => path.join(folder, name) };
}

const counts = (results) =>
  Object.fromEntries(results.map((each) => [path.basename(each.path), each.findings.length]));

test('an edit to a header refreshes the files that depend on it', async () => {
  const { linter, at } = open({
    'model.h': header('std::shared_ptr<Ort::Env> kept; Ort::Session session;'),
    'model.cc': `#include "model.h"
      void Model::load() { auto env = std::make_shared<Ort::Env>(); kept = env; session = Ort::Session(*env, path, options); }`,
  });
  expect(counts(await linter.update(at('model.cc')))).toEqual({ 'model.cc': 0 });
  const weakened = header('std::weak_ptr<Ort::Env> kept; Ort::Session session;');
  expect(counts(await linter.update(at('model.h'), weakened))).toEqual({
    'model.h': 0,
    'model.cc': 1,
  });
  expect(counts(await linter.update(at('model.h')))).toEqual({ 'model.h': 0, 'model.cc': 0 });
});

test.each([
  [
    'a function that another project calls by the same name',
    'inline void stop(void* handle) { dlclose(handle); }',
    `void run() { Ort::Env env; void* library;
      Ort::GetApi().RegisterCustomOpsLibrary(options, plugin, &library);
      Ort::Session session(env, path, options); stop(library); }`,
    0,
  ],
  [
    'a global Env',
    'inline Ort::Env shared(level, "a");',
    `int main() { Ort::SessionOptions options; options.AppendExecutionProvider_CUDA(cuda);
      Ort::Env env(level, "a"); }`,
    1,
  ],
])(
  'typing %s in a header changes nothing for a project that does not include it',
  async (_, typed, other, found) => {
    const { linter, at } = open({
      'one/util.h': '',
      'one/main.cc': '#include "util.h"\nint main() {}',
      'two/main.cc': other,
    });
    const before = await linter.scan();
    expect(before.at(-1).findings).toHaveLength(found);
    for (let length = 0; length <= typed.length; length++) {
      const changed = await linter.update(at('one/util.h'), typed.slice(0, length));
      expect(changed.map((each) => each.path)).toEqual([at('one/util.h')]);
    }
  },
);

test('files come and go', async () => {
  const { linter, at } = open({ 'a.cc': faulty });
  expect(counts(await linter.scan())).toEqual({ 'a.cc': 1 });
  writeFileSync(at('b.cc'), faulty);
  expect(counts(await linter.update(at('b.cc')))).toEqual({ 'b.cc': 1 });
  rmSync(at('a.cc'));
  expect(counts(await linter.update(at('a.cc')))).toEqual({ 'a.cc': 0 });
  expect(counts(await linter.scan())).toEqual({ 'b.cc': 1 });
});

test('a file outside the folders is checked alone, and an excluded one is not', async () => {
  const { linter, at } = open({ 'third/b.cc': '' }, { exclude: ['third/**'] });
  expect(counts(await linter.update(at('third/b.cc'), faulty))).toEqual({ 'b.cc': 0 });
  expect(counts(await linter.update(path.join(scratchFolder(), 'c.cc'), faulty))).toEqual({
    'c.cc': 1,
  });
});

test('a git-ignored file is checked with the project and its own headers, while it is open', async () => {
  const model = `#include "model.h"
    void Model::load() { auto env = std::make_shared<Ort::Env>(); kept = env; session = open(*env); }`;
  const { linter, at } = open({
    '.gitignore': 'out',
    'far/open.cc': 'Ort::Session open(Ort::Env& env) { return Ort::Session(env, path, options); }',
    'out/model.h': header('std::weak_ptr<Ort::Env> kept; Ort::Session session;'),
    'out/model.cc': model,
  });
  expect(counts(await linter.update(at('out/model.cc'), model))).toEqual({ 'model.cc': 1 });
  expect(counts(await linter.scan())).toEqual({ 'open.cc': 0 });
  const mended = header('std::shared_ptr<Ort::Env> kept; Ort::Session session;');
  expect(counts(await linter.update(at('out/model.h'), mended))).toMatchObject({ 'model.cc': 0 });
  expect(counts(await linter.update(at('out/model.h')))).toMatchObject({ 'model.cc': 1 });
  expect(counts(await linter.update(at('out/model.cc')))).toEqual({ 'model.cc': 0 });
});

test('a scan reports progress, lets edits in, and can be cancelled', async () => {
  const { linter, at } = open(
    Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`${n}.cc`, faulty])),
  );
  const controller = new AbortController();
  const cancelled = linter.scan({ signal: controller.signal });
  controller.abort();
  await expect(cancelled).rejects.toThrow(/abort/);
  const progress = [];
  const scan = linter.scan({ onProgress: (...step) => progress.push(step) });
  expect(counts(await linter.update(at('0.cc'), ''))['0.cc']).toBe(0);
  expect(await scan).toHaveLength(50);
  expect(progress.at(-1)).toEqual([50, 50]);
});

test('a lost worker gives an error and is replaced, and needs no grammar for plain files', async () => {
  const dist = scratchFolder({ 'source-worker.js': 'process.exit(3);' });
  const { linter } = open(
    { 'a.cc': 'int main() { Env env; }' },
    {},
    path.join(dist, 'source-worker.js'),
  );
  await expect(linter.scan()).rejects.toThrow(/stopped \(exit code 3\)/);
  for (const file of ['source-worker.js', 'analysis.js', 'ignore.js', 'picomatch.js'])
    copyFileSync(path.join(distFolder, file), path.join(dist, file));
  expect(counts(await linter.scan())).toEqual({ 'a.cc': 0 });
});
