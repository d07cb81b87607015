import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { findTool } from '../../scripts/tools.mjs';
import { ignoreEdit } from '../../src/engine/source/ignore-comments';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { apply, findingsIn, withFix } from './apply-fix';
import { lint, prelude } from './snippets';

const head = `${prelude}#include <dlfcn.h>\nextern const OrtApi* api;\n`;

const closedEarly = `void use(OrtEnv* env) {
  void* handle;
  OrtSessionOptions* options;
  api->CreateSessionOptions(&options);
  OrtSession* session;
  api->RegisterCustomOpsLibrary(options, "ops.so", &handle);
  api->CreateSession(env, "model", options, &session);
  dlclose(handle);
  api->ReleaseSession(session);
  api->ReleaseSessionOptions(options);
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
  "Use 'first'": `void use() {
  Ort::Env first;
  auto second = Ort::Env(ORT_LOGGING_LEVEL_ERROR, "b");
}`,
  "Use 'env'": `void use() {
  Ort::Env env;
  { Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "b"}; }
}`,
  'Move the close': closedEarly,
  'Switch to RegisterCustomOpsLibrary_V2': closedEarly,
  'Declare it extern': `OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*);
ORT_EXPORT OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*) { return nullptr; }`,
};

const fixed = (title, ending = '\n') =>
  withFix(`${head}${faulty[title]}\n`.replaceAll('\n', ending), title);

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

test.each(['see C:\\libs\\', 'why??/', 'a */ b \\ '])(
  'the reason %j hides no code',
  async (reason) => {
    const text = head + closedEarly;
    const [finding] = await findingsIn(text);
    const ignored = apply(text, [ignoreEdit(finding, text, reason)]);
    expect(await findingsIn(ignored)).toEqual([]);
    expect(ignored).toMatch(/\n {2}\/\* opvet-ignore [^\n]* \*\/\n {2}dlclose/);
    expect(await findingsIn(ignored.replace('unsafe-unload', 'double-env'))).toHaveLength(1);
  },
);

const around = (close) => closedEarly.replace('dlclose(handle);', close);
const twice = (second) => `OrtEnv* env;
void make() { api->CreateEnv(level, "a", &env); count++; }
int start() { OrtStatus *status, *later; status = api->CreateEnv(level, "a", &env); ${second} }`;
const escaping = (env) =>
  `Ort::Session load(const char* id) { ${env} return Ort::Session(env, "m", options); }`;
const entry = 'OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*) { return 0; }';

// prettier-ignore
const unsafe = {
  'Switch to': [
    around('if (!handle) puts("none"); dlclose(handle);'),
    around('void* copy = handle; dlclose(handle);'),
    around('auto show = [&] { print(handle); }; dlclose(handle);'),
    around('int rc; rc = dlclose(handle); if (rc) puts("failed");'),
    around('FreeLibrary((HMODULE)handle);'),
    `#define SHOW() print(handle)\n${around('SHOW(); dlclose(handle);')}`,
    `void* handle;\n${closedEarly.replace('void* handle;', '')}`,
  ],
  'Move the': [
    around('int rc; rc = dlclose(handle); if (rc) puts("failed");'),
    around('printf("%d", dlclose(handle));'),
    around('dlclose(handle); handle = other();'),
    around('if (owns) dlclose(handle); owns = false;'),
    around('dlclose(handle); if (done()) return;'),
    around('dlclose(handle); end: puts("end");'),
    closedEarly.replace('api->ReleaseSessionOptions(options);', 'kept = options;'),
    `void finish(void* it) { puts("bye"); dlclose(it); }\n${around('finish(handle);')}`,
  ],
  'Remove the': [
    twice('later = api->CreateEnv(level, "a", &env); if (later) return 2;'),
    twice('status = other(); status = api->CreateEnv(level, "a", &env); if (status) return 2;'),
    twice('api->CreateEnv(level, nextName(), &env);'),
    twice('record(api->CreateEnv(level, "a", &env));'),
    twice('make();'),
  ],
  Make: [
    escaping('Ort::Env env{ORT_LOGGING_LEVEL_ERROR, id};'),
    'void fill(Ort::CustomOpDomain& domain, int n) { OrtCustomOp op{}; op.version = n; domain.Add(&op); }',
    'void fill(Ort::CustomOpDomain& domain, int n) { OrtCustomOp op{}; name(op, n); domain.Add(&op); }',
  ],
  Use: [
    'void use() { Ort::Env first; Ort::Env second{ORT_LOGGING_LEVEL_ERROR, "b"}; keep(std::move(second)); }',
    'void use() { const Ort::Env first; Ort::Env second{ORT_LOGGING_LEVEL_ERROR, "b"}; }',
    'void use() { Ort::Env first; Ort::Env second{ORT_LOGGING_LEVEL_ERROR, "b", log, nullptr}; }',
    'void inner() { Ort::Env second{ORT_LOGGING_LEVEL_ERROR, "b"}; } void use() { Ort::Env first; inner(); }',
  ],
  Declare: [
    'class A { Ort::Session session{nullptr}; std::string id; Ort::Env env{level, id.c_str()}; };',
    'class A { A() : id("a"), env(level, id.c_str()) {} Ort::Session session{nullptr}; std::string id; Ort::Env env; };',
    'struct A { Ort::Session session; Ort::Env env; }; A make() { return {load(), Ort::Env{}}; }',
    'struct A { Ort::Allocator allocator; Ort::Value tensor; Ort::Session session; };',
    `void RegisterCustomOps(int);\n${entry}`,
    `struct Registry { OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*); };\n${entry}`,
  ],
};

describe.each(Object.keys(unsafe))('"%s" is not offered', (title) => {
  test.each(unsafe[title])('in case %#', async (text) => {
    const findings = await findingsIn(head + text);
    const titles = findings.flatMap(({ fixes = [] }) => fixes.map((fix) => fix.title));
    expect(findings, text).not.toEqual([]);
    expect(
      titles.filter((each) => each.startsWith(title)),
      text,
    ).toEqual([]);
  });
});

test("a create is removed when the test after it can read the first one's status", async () => {
  const text = head + twice('status = api->CreateEnv(level, "b", &env); if (status) return 2;');
  expect(await withFix(text, 'Remove the')).not.toContain('"b"');
});

test('a member moves with its comment and its access, and initialisers follow', async () => {
  const text = `${head}class Model {
 public:
  Model() : session(nullptr), env(level, "a") {}
  Ort::Session session;
 private:
  // One for each model.
  Ort::Env env;
  int runs;
};`;
  expect(await withFix(text, 'Declare')).toBe(`${head}class Model {
 public:
  Model() : env(level, "a"), session(nullptr) {}
 private:
  // One for each model.
  Ort::Env env;
 public:
  Ort::Session session;
 private:
  int runs;
};`);
});

test('a header that C may include gets its linkage under a guard', async () => {
  const files = {
    'ops.h': `${prelude}ORT_EXPORT\n${entry.replace(/ \{.*/, ';')}\n`,
    'ops.cc': `#include "ops.h"\n${entry}\n`,
  };
  const [{ edits }] = (await lint(files)).findings[0].fixes;
  for (const name of Object.keys(files))
    files[name] = apply(
      files[name],
      edits.filter((edit) => edit.path.endsWith(name)),
    );
  expect(files['ops.h']).toContain('#ifdef __cplusplus\nextern "C"\n#endif\nORT_EXPORT\n');
  expect((await lint(files)).findings).toEqual([]);
});

test("the example host's two fixes leave it with no findings", async () => {
  const host = readFileSync(path.join(root, 'examples/host/host.c'), 'utf8');
  const text = await withFix(await withFix(host, 'Remove the extra create'), 'Move the close');
  expect(text).toMatch(/ReleaseSession\(session\);\s+dlclose/);
  expect(await findingsIn(text)).toEqual([]);
});
