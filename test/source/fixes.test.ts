import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { ignoreEdit } from '../../src/engine/source/ignore-comments';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { lint, prelude } from './snippets';

const head = `${prelude}#include <dlfcn.h>\nextern const OrtApi* api;\n`;

const closedEarly = `void use(OrtEnv* env, OrtSessionOptions* options) {
  void* handle;
  OrtSession* session;
  api->RegisterCustomOpsLibrary(options, "ops.so", &handle);
  api->CreateSession(env, "model", options, &session);
  dlclose(handle);
  api->ReleaseSession(session);
}`;

/** Faulty code, by how the title of its fix starts. */
const faulty = {
  'Remove the extra create': `OrtEnv* shared;
void start() {
  api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &shared);
  api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &shared);
}`,
  "Make 'env' static": `Ort::Session load() {
  const Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"};
  return Ort::Session(env, "model", Ort::SessionOptions{});
}`,
  "Make 'op' static": `void fill(Ort::CustomOpDomain& domain) { OrtCustomOp op{}; domain.Add(&op); }`,
  "Declare 'env' before": `class Model {
  Ort::Session session{nullptr};
 public:
  Ort::Env env; // shared with tools
};
Ort::Env& envOf(Model& model) { return model.env; }`,
  "Declare 'allocator' after": `struct Cache {
  Ort::Allocator allocator{nullptr};
  Ort::Session session{nullptr}; // loaded later
};`,
  'Move the close': closedEarly,
  'Switch to RegisterCustomOpsLibrary_V2': closedEarly,
  'Declare it extern': `OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*);
ORT_EXPORT OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*) { return nullptr; }`,
};

function apply(text, edits) {
  const lines = text.split(/(?<=\n)/);
  const offset = (line, column) => lines.slice(0, line - 1).join('').length + column - 1;
  return edits
    .map((edit) => [
      offset(edit.line, edit.column),
      offset(edit.endLine, edit.endColumn),
      edit.text,
    ])
    .sort(([left], [right]) => right - left)
    .reduce(
      (result, [start, end, insert]) => result.slice(0, start) + insert + result.slice(end),
      text,
    );
}

const findingsIn = async (text) => (await lint({ 'main.cc': text })).findings;

async function fixed(title, ending = '\n') {
  const text = `${head}${faulty[title]}\n`.replaceAll('\n', ending);
  const fixes = (await findingsIn(text)).flatMap((finding) => finding.fixes ?? []);
  const fix = fixes.find((each) => each.title.startsWith(title));
  expect(fix, `among ${fixes.map((each) => each.title)}`).toBeDefined();
  return apply(text, fix.edits);
}

describe.each(['\n', '\r\n'])('a fix clears its finding, with line ending %j', (ending) => {
  test.each(Object.keys(faulty))('%s', async (title) => {
    const text = await fixed(title, ending);
    expect(await findingsIn(text)).toEqual([]);
    expect(text.replaceAll(ending, '')).not.toMatch(/[\r\n]/);
  });
});

const runtime = findTool('onnxruntime-1.24.2');

describeWith({ 'onnxruntime 1.24.2': runtime }, 'fixed code', () => {
  test('compiles against the real headers', async () => {
    const texts = await Promise.all(Object.keys(faulty).map((title) => fixed(title)));
    const parts = texts.map(
      (text, index) => `namespace fix${index} {\n${text.slice(head.length)}}\n`,
    );
    const file = path.join(scratchFolder({ 'all.cc': head + parts.join('') }), 'all.cc');
    const includes = ['onnxruntime', 'onnxruntime/core/session'].map(
      (each) => `-I${runtime}/include/${each}`,
    );
    const { status, stderr } = spawnSync(
      'g++',
      ['-std=c++17', '-fsyntax-only', '-w', ...includes, file],
      { encoding: 'utf8' },
    );
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });
});

test('a create that is the only one on some path is not offered for removal', async () => {
  const [finding] = await findingsIn(`${head}void start(bool early) {
    if (early) api->CreateEnv(level, "a", &env);
    api->CreateEnv(level, "a", &env);
  }`);
  expect(finding.rule).toBe('double-env');
  expect(finding.fixes).toBeUndefined();
});

test('an ignore comment silences its own rule and no other', async () => {
  const text = head + closedEarly;
  const [finding] = await findingsIn(text);
  const ignored = apply(text, [ignoreEdit(finding, text, 'the library\nis pinned')]);
  expect(ignored).toContain('\n  // opvet-ignore unsafe-unload: the library is pinned\n  dlclose');
  expect(await findingsIn(ignored)).toEqual([]);
  expect(await findingsIn(ignored.replace('unsafe-unload', 'double-env'))).toHaveLength(1);
  expect(
    await findingsIn(text.replace('dlclose(handle);', '$& // opvet-ignore unsafe-unload: pinned')),
  ).toEqual([]);
});
