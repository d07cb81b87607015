// Each fix is applied to a small program, which is built and run before and after.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';
import { findingsIn, withFix } from './apply-fix';

const common = path.join(import.meta.dirname, '../lifecycle/cases/common');

const head = `#include <onnxruntime_cxx_api.h>
#include "host.h"
static const OrtApi* api = ort;
static Ort::SessionOptions withPlugin() {
  Ort::SessionOptions options;
  options.RegisterCustomOpsLibrary("./plugin.so");
  return options;
}
`;

const closedEarly = `OrtEnv* env;
  OK(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
  OrtSessionOptions* options;
  OrtSession* session;
  void* library;
  OK(api->CreateSessionOptions(&options));
  OK(api->RegisterCustomOpsLibrary(options, "./plugin.so", &library));
  OK(api->CreateSessionFromArray(env, MODEL, sizeof(MODEL), options, &session));
  SAY("%g", run(session));
  dlclose(library);
  api->ReleaseSession(session);
  api->ReleaseSessionOptions(options);
  api->ReleaseEnv(env);`;

/**
 * By how the title of the fix starts. Each `body` is that of a function, and prints 2. `outside` goes
 * above it. With `before: 'faulty'`, the bug may keep it from printing until it is fixed.
 */
const programs = {
  'Move the close': { body: closedEarly },
  'Switch to': { body: closedEarly },
  'Remove the extra create': {
    body: `OrtEnv* env;
  OK(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
  OK(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
  SAY("%d", env ? 2 : 0);
  api->ReleaseEnv(env);`,
  },
  'Move the release': {
    body: `OrtEnv* env;
  OK(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
  OrtSession* session;
  OK(api->CreateSessionFromArray(env, MODEL, sizeof(MODEL), withPlugin(), &session));
  SAY("%g", run(session));
  api->ReleaseEnv(env);
  env = nullptr;
  api->ReleaseSession(session);`,
  },
  "Use 'first'": {
    body: `Ort::Env first{ORT_LOGGING_LEVEL_ERROR, "a"};
  Ort::Env second{ORT_LOGGING_LEVEL_FATAL, "b"};
  Ort::Session session{second, MODEL, sizeof(MODEL), withPlugin()};
  SAY("%g", run(session));`,
  },
  "Make 'env' static": {
    before: 'faulty',
    outside: `static Ort::Session load() {
  Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"};
  return Ort::Session(env, MODEL, sizeof(MODEL), withPlugin());
}`,
    body: `Ort::Session session = load();
  SAY("%g", run(session));`,
  },
  'Keep the owner': {
    before: 'faulty',
    body: `Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"};
  Ort::Session session{env, MODEL, sizeof(MODEL), withPlugin()};
  Ort::AllocatorWithDefaultOptions allocator;
  const char* name = session.GetInputNameAllocated(0, allocator).get();
  SAY("%d", strcmp(name, "X") == 0 ? 2 : 0);`,
  },
  "Take 'data' by reference": {
    before: 'faulty',
    outside: `static Ort::Value wrap(Ort::MemoryInfo& memory, std::vector<float> data, int64_t* shape) {
  return Ort::Value::CreateTensor<float>(memory, data.data(), data.size(), shape, 1);
}`,
    body: `Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"};
  Ort::Session session{env, MODEL, sizeof(MODEL), withPlugin()};
  auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::vector<float> ones(4, 1);
  int64_t shape = 4;
  const char *from = "X", *to = "Y";
  Ort::Value input = wrap(memory, ones, &shape);
  auto outputs = session.Run(Ort::RunOptions{}, &from, &input, 1, &to, 1);
  SAY("%g", outputs[0].GetTensorData<float>()[0]);`,
  },
  "Declare 'env' before": {
    outside: `class Model {
 public:
  Model() : session(nullptr), env(ORT_LOGGING_LEVEL_ERROR, "a") {
    session = Ort::Session(env, MODEL, sizeof(MODEL), withPlugin());
  }
  Ort::Session session;
 private:
  Ort::Env env;
};`,
    body: `Model model;
  SAY("%g", run(model.session));`,
  },
};

describeWith(newRelease.needs, 'a fixed program', () => {
  const cwd = scratchFolder();
  const titles = Object.keys(programs);
  const fixedTexts = new Map();

  // All versions share one program, since the runtime's header takes seconds to compile.
  beforeAll(async () => {
    const versions = [];
    for (const title of titles) {
      const { outside = '', body } = programs[title];
      const before = `${head}${outside}\nvoid start() {\n  ${body}\n}\n`;
      fixedTexts.set(title, await withFix(before, title));
      versions.push(before, fixedTexts.get(title));
    }
    const parts = versions.map(
      (text, index) => `namespace v${index} {\n${text.slice(head.length)}}\n`,
    );
    const starts = versions.map((_, index) => `v${index}::start`);
    const main = `int main(int, char** words) { void (*all[])() = {${starts}}; all[atoi(words[1])](); }`;
    const { include, link, rpath } = newRelease;
    const strict = ['-Werror=reorder', '-Werror=unused-variable', '-Werror=uninitialized'];
    await compileShared(path.join(common, 'plain.c'), path.join(cwd, 'plugin.so'), include);
    await compileProgram(head + parts.join('') + main, {
      folder: cwd,
      language: 'cc',
      flags: [`-I${common}`, ...strict, ...include, ...link, ...rpath, '-ldl'],
    });
  });

  test.each(titles)('prints the same and has a clean trace: %s', async (title) => {
    const index = 2 * titles.indexOf(title);
    const env = { ...process.env, ORT_DISABLE_TELEMETRY: '1' };
    if (programs[title].before !== 'faulty')
      expect(spawnSync('./program', [`${index}`], { cwd, env, encoding: 'utf8' }).stdout).toBe(
        '2\n',
      );
    const after = trace(['./program', `${index + 1}`], { cwd });
    expect(after).toMatchObject({ exit: 0, stdout: '2\n', findings: [] });
    expect(await findingsIn(fixedTexts.get(title))).toEqual([]);
  });
});
