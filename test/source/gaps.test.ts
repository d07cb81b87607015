// Code in unusual surroundings is checked, or else named as skipped.
import { describe, expect, test } from 'vitest';
import { opvet } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { lint, prelude, testSnippets } from './snippets';

const opening = (model = 'path') => `
  Ort::Env env;
  void* library = nullptr;
  Ort::GetApi().RegisterCustomOpsLibrary(options, plugin, &library);
  auto session = std::make_unique<Ort::Session>(env, ${model}, options);`;
const closing = '\n  dlclose(library); // error unsafe-unload\n';
const faulty = `{${opening()}${closing}}`;
const sound = `{${opening()}\n  session.reset();\n  dlclose(library);\n}`;

const surroundings = {
  'a test case': (body) => `TEST_CASE("loads", "[host]") ${body}\nTEST_CASE("next") { go(); }`,
  'a test case in a suite': (body) => `TEST_SUITE("host") {\nTEST_CASE("loads") ${body}\n}`,
  'a decorated test case': (body) => `TEST_CASE("loads" * doctest::timeout(5)) ${body}`,
  'a test case in a namespace': (body) => `namespace {\nSCENARIO("loads") ${body}\n}`,
  'a typed test case': (body) => `TEMPLATE_TEST_CASE("loads", "", int, (Pair<1, 2>)) ${body}`,
  'an exported function': (body) => `export module host;\nimport std;\nexport void run() ${body}`,
  'an exported block': (body) => `export module a.b:c;\nexport {\nvoid run() ${body}\n}`,
  'an exported namespace': (body) => `export namespace host {\nvoid run() ${body}\n}`,
  'a constrained template': (body) => `template <class T> void run(T) requires Small<T> ${body}`,
  'a macro after the parameters': (body) => `void run() HOST_NOEXCEPT ${body}`,
  'a test class': (body) => `TEST_CLASS(Host) { public: TEST_METHOD(Loads) ${body} };`,
  "a member's lambda": (body) => `struct Host { Job job = [this] ${body}; };`,
  'a global lambda': (body) => `const auto run = [] ${body};`,
};

describe.each(Object.entries(surroundings))('in %s', (_, around) => {
  testSnippets({ 'a fault is found': around(faulty), 'sound code is quiet': around(sound) });
});

describe.each(['sizeof MODEL', 'sizeof *MODEL', 'rows * columns'])('a size of %s', (size) => {
  testSnippets({
    'makes no prototype of a session': `void run() {
      Ort::Env env;
      Ort::GetApi().RegisterCustomOpsLibrary(options, plugin, &library);
      Ort::Session session(env, MODEL, ${size}, options);${closing}}`,
  });
});

testSnippets({
  'an Objective-C method is a function': {
    'host.mm': `${prelude}@interface Host : NSObject\n- (void)run:(NSString*)name;\n@end
@implementation Host
- (void)run:(NSString*)name with:(int)count { @autoreleasepool ${faulty.replace(
      'path',
      '[[bundle pathFor:name type:@"onnx"] UTF8String]',
    )} }
- (void)other ${sound}
@end`,
  },
  'a global session is no prototype': {
    'env.cc': `${prelude}Ort::Env env; // info env-lifetime`,
    'model.cc': `${prelude}extern Ort::Env env;\nOrt::Session session(env, MODEL, sizeof MODEL, options);`,
  },
  'sections of a test exclude each other': `TEST_CASE("loads") {${opening()}
    SECTION("closes") { session.reset(); dlclose(library); }
    SECTION("runs") { session->Run(); }
  }`,
  'one statement for two systems is not skipped': `void run() { Ort::Env env; keep(
    #ifdef _WIN32
      Ort::Session(env, wide, options)
    #else
      Ort::Session(env, path, options)
    #endif
    ); }`,
  'clean-up after a failed call is not skipped': `int run() {
    OrtEnv* env;
    if (api->CreateEnv(level, "a", &env)) { api->ReleaseEnv(env); return 1; }
    if (api->CreateSession(env, path, options, &session)) goto failed;
    return 0;
  failed:
    api->ReleaseEnv(env);
    return 1;
  }`,
  'code that does not parse is not skipped if it names no lifetime':
    'void run() { Ort::Env env; asm goto volatile (: : : :) $ 1; }',
});

const skips = {
  'a statement that does not parse': [
    'void run() {\n  Ort::Session s(env, $ path ` x);\n}',
    3,
    'parsed',
  ],
  'a class inside a function': [
    'void run() {\n  struct Guard {\n    ~Guard() { api->ReleaseEnv(env); }\n  } guard;\n}',
    4,
    'parsed',
  ],
  'statements outside a function': ['go();\nif (done) api->ReleaseEnv(env);', 3, 'parsed'],
  'a branch that splits a statement': [
    'void run() { keep(\n#if A\n  nullptr\n#else\n  new Ort::Session(env, path, options)\n#endif\n); }',
    6,
    '#if',
  ],
  'a branch past the limit of paths': [
    `void run() { Ort::Env env; switch (kind) {${Array.from({ length: 80 }, (_, n) => `case ${n}: api->CreateEnv(level, "a", &env${n}); break;`).join(' ')} } }`,
    2,
    'No path',
  ],
  'code behind a jump backwards': [
    'void run() {\n  goto late;\nearly:\n  api->CreateEnv(level, "a", &env);\n  return;\nlate:\n  goto early;\n}',
    5,
    'No path',
  ],
};

test.each(Object.entries(skips))('%s is skipped, with its line', async (_, [text, line, why]) => {
  const { results } = await lint(text);
  expect(results[0].skippedLines).toEqual([{ line, reason: expect.stringContaining(why) }]);
});

test('each format names a skipped line, and the run still passes', () => {
  const cwd = scratchFolder({ 'a.cc': prelude + skips['a class inside a function'][0] });
  const [text, json, sarif] = ['text', 'json', 'sarif'].map((format) =>
    opvet(['lint', '.', '--format', format], { cwd }),
  );
  expect([text.status, json.status, sarif.status]).toEqual([0, 0, 0]);
  expect(text.stdout).toMatch(/^a\.cc:4: skipped: .*in 1 file; 1 part skipped\.$/ms);
  expect(JSON.parse(json.stdout)).toMatchObject({ sourceFiles: 1, skipped: [{ line: 4 }] });
  expect(JSON.parse(sarif.stdout).runs[0].invocations[0].toolExecutionNotifications).toMatchObject([
    { level: 'warning', locations: [{ physicalLocation: { region: { startLine: 4 } } }] },
  ]);
});
