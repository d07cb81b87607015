import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { createProject } from '../../src/editor/source/project';
import { localLinter } from '../../src/engine/source/local-linter';
import { startLinter } from '../../src/engine/source/threaded-linter';
import { scratchFolder } from '../support/scratch';
import { anyProject, write } from './changing-project';
import { prelude } from './snippets';

/** Opens the first of the files in a new window. Gives the rules that it shows each time. */
async function shownOnOpening(files) {
  const folder = scratchFolder(files);
  const [name] = Object.keys(files);
  const shown = [];
  const project = createProject({
    startLinter: () => startLinter({ folders: [folder] }),
    applyPolicy: (result) => result,
    openText: () => files[name],
    inWorkspace: () => true,
    publish: (_, result) => shown.push((result?.findings ?? []).map(({ rule }) => rule).sort()),
    onError(error) {
      throw error;
    },
  });
  onTestFinished(project.dispose);
  project.touch(path.join(folder, name));
  await project.flush();
  return shown;
}

const load = `#include "model.h"
  void Model::load() { auto env = std::make_shared<Ort::Env>(); kept = env;
    session = Ort::Session(*env, "model.onnx", Ort::SessionOptions()); }`;

const model = (kept) =>
  `${prelude}struct Model { void load(); std::${kept}<Ort::Env> kept; Ort::Session session; };`;

test('the example shows its findings before the workspace is read', async () => {
  const host = readFileSync(path.join(examplesFolder, 'host/host.c'), 'utf8');
  const both = ['double-env', 'unsafe-unload'];
  expect(await shownOnOpening({ 'host.c': host })).toEqual([both, both]);
});

test('a finding that rests on a header comes first, and one that rests on another file follows', async () => {
  const shown = await shownOnOpening({
    'src/model.cc': `${load}
      void run(const char* path) { Ort::Env env; Ort::SessionOptions options; void* library;
        Ort::GetApi().RegisterCustomOpsLibrary(options, path, &library);
        Ort::Session session(env, path, options); finish(library); }`,
    'include/model.h': model('weak_ptr'),
    'src/finish.cc': 'void finish(void* handle) { dlclose(handle); }',
  });
  expect(shown).toEqual([['env-lifetime'], ['env-lifetime', 'unsafe-unload']]);
});

test.each(
  Object.entries({
    'a destructor in another file': {
      'holder.h': `${prelude}struct Holder { ~Holder(); std::unique_ptr<Ort::Session> session; Ort::Env env; };`,
      'holder.cc': '#include "holder.h"\nHolder::~Holder() { session.reset(); }',
    },
    'a nearer header of the same name': {
      'src/model.cc': load,
      'include/model.h': model('weak_ptr'),
      'src/compat/model.h': model('shared_ptr'),
    },
  }),
)('a finding that %s takes away is never shown', async (_, files) => {
  const withoutLast = Object.fromEntries(Object.entries(files).slice(0, -1));
  expect((await shownOnOpening(withoutLast)).at(-1)).toEqual(['env-lifetime']);
  expect(await shownOnOpening(files)).toEqual([]);
});

test('in any project, each finding of a preview stays', async () => {
  let previewed = 0;
  const property = fc.asyncProperty(anyProject, async (files) => {
    const folder = scratchFolder();
    write(folder, files);
    const linter = localLinter({ folders: [folder] });
    for (const [name, text] of files.filter(([, text]) => text !== undefined)) {
      const file = path.join(folder, name);
      const early = (await linter.preview(file, text)).flatMap(({ findings }) => findings);
      if (early.length === 0) continue;
      const final = (await linter.update(file, text)).flatMap(({ findings }) => findings);
      expect(final).toEqual(expect.arrayContaining(early));
      previewed += early.length;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
  expect(previewed).toBeGreaterThan(5);
});
