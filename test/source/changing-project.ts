// A small project whose findings cross files, with several versions of each file.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { prelude } from './snippets';

const model = (kept) => `${prelude}struct Model {
  void load(); ~Model(); std::${kept}<Ort::Env> kept; Ort::Session session; };`;

const load = (statement) => `#include "model.h"
  void Model::load() { auto env = std::make_shared<Ort::Env>(); ${statement}
    session = Ort::Session(*env, "model.onnx", Ort::SessionOptions()); }`;

const host = (header, ending) => `${prelude}#include "${header}"
  void run(const char* path) { Ort::Env env; Ort::SessionOptions options; void* library;
    Ort::GetApi().RegisterCustomOpsLibrary(options, path, &library);
    Ort::Session session(env, path, options); ${ending}; }`;

const holder = (destructor) => `${prelude}struct Holder {
  ${destructor} std::unique_ptr<Ort::Session> session; Ort::Env env; };`;

const entry = 'OrtStatus* RegisterCustomOps(OrtSessionOptions* options, const OrtApiBase* base)';

const finishes = ['dlclose(handle);', 'release(handle);', ''].map(
  (body) => `void finish(void* handle) { ${body} }`,
);

const versions = {
  'include/model.h': [model('weak_ptr'), model('shared_ptr')],
  'src/compat/model.h': [model('shared_ptr')],
  'src/model.cc': [load('kept = env;'), load(''), load('keep(env);')],
  'src/keep.cc': [
    `${prelude}std::shared_ptr<Ort::Env> last; void keep(std::shared_ptr<Ort::Env> env) { last = env; }`,
    `${prelude}void keep(std::shared_ptr<Ort::Env> env) {}`,
  ],
  'src/host.cc': [
    host('finish.h', 'finish(library)'),
    host('other.h', 'finish(library)'),
    host('finish.h', 'dlclose(library)'),
  ],
  'src/finish.h': ['void finish(void* handle);', ...finishes.map((each) => `inline ${each}`)],
  'src/finish.cc': finishes,
  'lib/finish.cc': finishes,
  'lib/release.c': ['void release(void* handle) { dlclose(handle); }', 'void release(void* h) {}'],
  'src/holder.h': [holder('~Holder();'), holder('')],
  'src/holder.cc': ['session.reset();', ''].map(
    (body) => `#include "holder.h"\nHolder::~Holder() { ${body} }`,
  ),
  'src/plugin.cc': [`${prelude}${entry} { return nullptr; }`],
  'src/linked.cc': [`${prelude}void add() { RegisterCustomOps(options, base); }`],
  'src/one.cc': ['TORCH_LIBRARY(ops, m) {}', 'TORCH_LIBRARY(others, m) {}'],
  'src/two.cc': ['TORCH_LIBRARY(ops, m) {}'],
};

/** A version, perhaps with its lines moved or cut short, or nothing for a file that is not there. */
function textOf(name) {
  const whole = fc.constantFrom(...versions[name]);
  return fc.oneof(
    { weight: 6, arbitrary: whole },
    { weight: 2, arbitrary: whole.map((text) => `\n${text}`) },
    { weight: 1, arbitrary: whole.map((text) => text.slice(0, -20)) },
    { weight: 3, arbitrary: fc.constant(undefined) },
  );
}

const names = Object.keys(versions);

/** Both are lists of names with their texts. */
export const anyProject = fc.tuple(
  ...names.map((name) => fc.tuple(fc.constant(name), textOf(name))),
);
export const anyEdit = fc.array(
  fc.constantFrom(...names).chain((name) => fc.tuple(fc.constant(name), textOf(name))),
  { minLength: 1, maxLength: 3 },
);

export function write(folder, files) {
  for (const [name, text] of files) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (text === undefined) rmSync(file, { force: true });
    else writeFileSync(file, text);
  }
}
