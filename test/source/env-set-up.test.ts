import { describe } from 'vitest';
import { prelude, testSnippets } from './snippets';

const error = '// error env-lifetime';
const warning = '// warning env-lifetime';
const main = (body) => `int main(int argc, char** argv) {\n${body}\n}`;
const env = 'Ort::Env env(ORT_LOGGING_LEVEL_ERROR, "a");';
const session = 'Ort::Session session(env, path, Ort::SessionOptions{});';
const create = 'api->CreateEnv(level, "a", &env);';
const createSession = 'api->CreateSession(env, path, options, &session);';

describe('a session from an empty Env', () =>
  testSnippets({
    'in braces': main(`Ort::Env env{nullptr}; ${error}\n${session}`),
    'in any function': `void f() { Ort::Env env(nullptr); ${error}\n${session} }`,
    'from a temporary': main(`auto env = Ort::Env{nullptr}; ${error}\n${session}`),
    'set too late': main(`Ort::Env env = Ort::Env(nullptr); ${error}
      ${session} env = Ort::Env(level, "a");`),
    'a global': `static Ort::Env env{nullptr}; ${error}\n${main(`Ort::Env* unused; ${session}`)}`,
    'moved from': main(`${env} ${error}\nOrt::Env other = std::move(env); ${session}`),
    'a smart pointer': main(`std::unique_ptr<Ort::Env> env; ${error}
      auto session = std::make_unique<Ort::Session>(*env, path, options);`),
    'through a helper': `void load(Ort::Env& env) { ${session} }
      ${main(`Ort::Env none{nullptr}; ${error}\nload(none);`)}`,
    'in C': main(`OrtEnv* env = NULL; ${error}\n${createSession}`),
    'in C, through a helper': `void load(OrtEnv* env) { ${createSession} }
      ${main(`OrtEnv* none = NULL; ${error}\nload(none);`)}`,
    'in C, never set': main(`OrtEnv* env; ${error}\n${createSession}`),
    'a member that nothing sets': `class Model {
      Ort::Env env{nullptr}; ${error}
      public: void load() { ${session} } };`,
    'a member that the constructor sets too late': `struct Model {
      Model() : env(nullptr), net(env, path, options) { env = Ort::Env(level, "a"); }
      Ort::Env env; ${error}
      Ort::Session net; };`,
    'a member whose set-up main forgets': `struct Model {
      Ort::Env env{nullptr}; ${error}
      void prepare() { env = Ort::Env(level, "a"); }
      void load() { ${session} } };
      ${main('Model model; model.load();')}`,
    'released before': main(`OrtEnv* env; ${create} api->ReleaseEnv(env);
      ${createSession} ${error}`),
    'a reference to a temporary': `struct Model { const Ort::Env& env;
      Model() : env(Ort::Env(level, "a")) {
        ${session} ${error}
      } };`,
  }));

describe('an Env that only starts empty', () =>
  testSnippets({
    assigned: main(`Ort::Env env{nullptr}; env = Ort::Env(level, "a"); ${session}`),
    'filled out of sight': main(`Ort::Env env{nullptr}; fill(env); ${session}`),
    'filled by address': main(`OrtEnv* env = NULL; fill(&env); ${createSession}`),
    'filled in a thread': main(`Ort::Env env{nullptr};
      std::thread([&] { env = Ort::Env(level, "a"); }).join(); ${session}`),
    'filled for each mode': main(`Ort::Env env{nullptr};
      if (mode == 1) env = Ort::Env(level, "a"); else if (mode == 2) env = Ort::Env(pools);
      ${session}`),
    'filled under either macro': main(`OrtEnv* env = NULL;
      #if A\n${create}\n#elif B\n${create}\n#endif\n${createSession}`),
    'filled through a parameter': `void load(Ort::Env& env) { if (first()) env = Ort::Env(); ${session} }
      ${main('Ort::Env none{nullptr}; load(none);')}`,
    'tested first': main(`OrtEnv* env = NULL; if (env) ${createSession}`),
    'a member with a setter': `struct Model { Ort::Env env{nullptr};
      void take(Ort::Env&& given) { env = std::move(given); }
      void load() { ${session} } };`,
    'a member of a class with code out of sight': `struct Model { Ort::Env env{nullptr};
      void prepare();
      void load() { ${session} } };
      ${main('Model model; model.prepare(); model.load();')}`,
    'a member that the constructor sets': `struct Model { std::unique_ptr<Ort::Env> env;
      Model(std::unique_ptr<Ort::Env> given) : env(std::move(given)) {}
      void load() { Ort::Session session(*env, path, options); } };`,
    'a global that another file may set': `OrtEnv* env;
      void load() { ${createSession} }
      void unload() { api->ReleaseSession(session); }`,
    'a global that is set once': `static OrtEnv* env; static void make() { ${create} }
      ${main(`pthread_once(&once, make); ${createSession}`)}`,
  }));

const append = 'options.AppendExecutionProvider_CUDA(cuda);';
const options = 'Ort::SessionOptions options;';

describe('options that log before the Env', () =>
  testSnippets({
    'a method': main(`${options} ${append} ${error}\n${env}`),
    'under a flag': main(`${options} if (argc > 1) ${append} ${error}\n${env}`),
    'before the first call of a singleton': `Ort::Env& shared() { static Ort::Env env; return env; }
      ${main(`${options} ${append} ${error}\nOrt::Session session(shared(), "m", options);`)}`,
    'through a pointer': main(`auto* options = new Ort::SessionOptions();
      options->AppendExecutionProvider_TensorRT_V2(*trt); ${error}
      Ort::Env* env = new Ort::Env(level, "a");`),
    'a function': main(`Ort::Env env{nullptr}; ${options}
      Ort::ThrowOnError(OrtSessionOptionsAppendExecutionProvider_CUDA(options, 0)); ${error}
      env = Ort::Env(level, "a");`),
    'in C': main(`OrtEnv* env; api->CreateSessionOptions(&options);
      CHECK(api->SessionOptionsAppendExecutionProvider_OpenVINO(options, &vino)); ${error}
      ${create}`),
    'in a factory': `Ort::SessionOptions choose() { ${options} ${append} ${error}
      return options; }
      ${main(`auto options = choose(); ${env}`)}`,
    'in a member before the Env': `Ort::SessionOptions choose() { ${options} ${append} ${error}
      return options; }
      struct Model { Ort::SessionOptions options = choose(); Ort::Env env; };
      ${main('Model model;')}`,
    'a repeated key': main(`${options} options.AddConfigEntry("k", "0");
      options.AddConfigEntry("k", "1"); ${error}\n${env}`),
    'a repeated key in C': main(`OrtEnv* env; api->AddSessionConfigEntry(options, kKey, "0");
      api->AddSessionConfigEntry(options, kKey, "1"); ${error}\n${create}`),
    "before the project's only Env": `void load() { ${options} ${append} ${warning}\n${env} }`,
    'beside another program': {
      'a.cc': prelude + main(`${options} ${append} ${error}\n${env}`),
      'b.cc': `${prelude}Ort::Env global;\n${main('')}`,
    },
  }));

describe('options that need no Env, or have one', () =>
  testSnippets({
    'the Env first': main(`${env} ${options} ${append}`),
    'settings that do not log': main(`${options} options.SetIntraOpNumThreads(1);
      options.AddConfigEntry("a", "0"); options.AddConfigEntry("b", "0");
      options.AppendExecutionProvider("XNNPACK"); ${env}`),
    'one key in two objects': main(`Ort::SessionOptions a, b;
      a.AddConfigEntry("k", "0"); b.AddConfigEntry("k", "0"); ${env}`),
    'one key under two conditions': main(`${options} if (a()) options.AddConfigEntry("k", "0");
      if (b()) options.AddConfigEntry("k", "1"); ${env}`),
    'a function alone': `void load(Ort::Env& env) { ${options} ${append} ${session} }`,
    'a caller with an Env': `void load() { ${options} ${append} static Ort::Env env; }
      struct App { Ort::Env env; void go() { load(); } };`,
    'a global in another file': {
      'env.cc': `${prelude}Ort::Env global;`,
      'main.cc': prelude + main(`${options} ${append} ${env}`),
    },
    'a global that is named later': `struct Holder { Ort::Env env; } holder;
      ${main(`${options} ${append} Ort::Env& env = holder.env;`)}`,
    'an Env made far down': `void c() { static Ort::Env kept; } void b() { c(); } void a() { b(); }
      ${main(`a(); ${options} ${append} ${env}`)}`,
    'a set-up out of sight': main(`init_inference(); ${options} ${append} ${env}`),
  }));

const release = 'api->ReleaseEnv(env);';
const holder = (rest) => `struct Holder { OrtEnv* env; Holder() {}
  bool open() { if (!found()) return false; ${create} return true; }
  ${rest}\n};`;

describe('a release of a pointer that was never set', () =>
  testSnippets({
    'after a goto': main(`OrtEnv* env; if (argc < 2) goto done; ${create}
      done: ${release} ${error}`),
    'after a branch': `void f(int on) { OrtEnv* env; if (on) ${create}\n${release} ${error}\n}`,
    'behind a null test': main(`OrtEnv* env; if (argc < 2) goto done; ${create}
      done: if (env) ${release} ${error}`),
    'on an error path': main(`OrtEnv* env; if (argc < 2) { ${release} ${error}
      return 1; } ${create} ${release}`),
    'in a destructor': holder(`~Holder() { ${release} } ${error}`),
  }));

describe('releases that are safe', () =>
  testSnippets({
    'of a null': main(`OrtEnv* env = NULL; if (argc < 2) goto done; ${create} done: ${release}`),
    'of empty braces': main(`OrtEnv* env{}; if (argc < 2) goto done; ${create} done: ${release}`),
    'of a static': `static OrtEnv* env; ${main(`if (argc > 1) ${create} ${release}`)}`,
    'under the same condition': `void f(int on) { OrtEnv* env; if (on) ${create} if (on) ${release} }`,
    'under a flag': main(`OrtEnv* env; int made = 0; if (argc < 2) goto done; ${create} made = 1;
      done: if (made) ${release}`),
    'under another condition': `void f() { OrtEnv* env; if (a()) ${create} if (b()) ${release} }`,
    'set out of sight': main(`OrtEnv* env; MAKE(env); ${release}`),
    'set under either macro': main(
      `OrtEnv* env;\n#if A\n${create}\n#elif B\n${create}\n#endif\n${release}`,
    ),
    'in a method that follows a good open': holder(`void close() { ${release} }`),
    'in a static object': `${holder(`~Holder() { ${release} }`)} static Holder holder;`,
  }));

const manual = (text) => ({ 'main.cc': `#define ORT_API_MANUAL_INIT\n${prelude}${text}` });
const init = 'Ort::InitApi();';
const entry = (body) =>
  `extern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions* to, const OrtApiBase* base) {\n${body}\nreturn nullptr; }`;

describe('the C++ API before InitApi', () =>
  testSnippets({
    'never called': manual(main(`${env} ${error}\n${options}`)),
    'called too late': manual(main(`${options} ${error}\n${init} ${env}`)),
    'with the macro from the build': main(`${env} ${error}\n${init}`),
    'with the macro in a header': {
      'api.h': `#ifndef API_H\n#define API_H\n#define ORT_API_MANUAL_INIT\n${prelude}#endif`,
      'main.cc': `#include "api.h"\n${main(`${env} ${error}`)}`,
    },
    'a global': manual(`Ort::Env env; ${error}\n${main(init)}`),
    'a member': manual(`struct Model { ${options} ${error}
      Model() { ${init} } };\n${main('Model model;')}`),
    'a class that is not followed': manual(
      main(`Ort::AllocatorWithDefaultOptions allocator; ${error}\n${init}`),
    ),
    'a static method': manual(main(`auto cpu = Ort::MemoryInfo::CreateCpu(a, b); ${error}`)),
    "a plugin's entry point": manual(entry(`static Ort::CustomOpDomain domain{"a"}; ${error}`)),
    "before the project's only call": manual(`void load() { ${env} ${warning}\n${init} }`),
    'an empty local at an early return': manual(
      main(`Ort::Session session{nullptr}; ${error}\nif (argc < 2) return 1; ${init}`),
    ),
    'an empty global at an early return': manual(
      `Ort::Env env{nullptr}; ${error}\n${main(`if (argc < 2) return 1; ${init}`)}`,
    ),
  }));

describe('the C++ API after InitApi', () =>
  testSnippets({
    'in order': manual(main(`if (argc < 2) return 1; ${init} ${env} if (argc < 3) return 1;`)),
    'an empty wrapper first': manual(
      `Ort::Env env{nullptr};\n${main(`${init} if (argc) return 1;`)}`,
    ),
    'an empty optional': manual(main(`std::optional<Ort::Env> env; if (argc) return 1; ${init}`)),
    'a function alone': manual(`void load() { ${env} }`),
    'called far down': manual(`void b() { ${init} } void a() { b(); }\n${main(`a(); ${env}`)}`),
    'called out of sight': manual(main(`load_runtime(); ${env}`)),
    'called by a global': manual(`static bool ready = (Ort::InitApi(), true);\nOrt::Env env;`),
    'called by a caller too': manual(
      `void load() { ${env} ${init} } void all() { ${init} load(); }`,
    ),
    "in a plugin's entry point": manual(entry(`${init} static Ort::CustomOpDomain domain{"a"};`)),
    'a macro for another system': {
      'main.cc': `#ifdef _WIN32\n#define ORT_API_MANUAL_INIT\n#endif\n${prelude}${main(env)}`,
    },
    'a macro in a comment': `// #define ORT_API_MANUAL_INIT\n${main(env)}`,
  }));

const logger = `struct Log { int lines; };
  void note(void* to, OrtLoggingLevel, const char* text) { static_cast<Log*>(to)->lines++; }\n`;
const logging = (data) => `Ort::Env(level, "a", note, ${data})`;

describe("a logger's data that dies before the Env", () =>
  testSnippets({
    'a local, with the Env returned': `${logger}Ort::Env make() { Log log;
      return ${logging('&log')}; ${warning}\n}`,
    'a local of an unseen class, with the Env in a member': `${logger}struct Model { Ort::Env env{nullptr};
      Model() { std::ofstream file(path); env = ${logging('&file')}; } ${warning}\n};`,
    'a local, with a static Env': `${logger}void start() { int count = 0;
      static Ort::Env env(level, "a", note, &count); ${warning}\n}`,
    'deleted, in C': `${logger}${main(`OrtEnv* env; Log* log = new Log;
      api->CreateEnvWithCustomLogger(note, log, level, "a", &env); ${warning}
      delete log; ${createSession}`)}`,
    'reset before a run': `${logger}${main(`auto log = std::make_unique<Log>();
      Ort::Env env(pools, note, log.get(), level, "a"); ${warning}
      ${session} log.reset(); session.Run(a, b);`)}`,
    ...Object.fromEntries(
      ['&log', 'this'].map((data) => [
        `${data} of the first of two objects`,
        {
          'engine.h': `${prelude}${logger}struct Engine { Log log;
            Ort::Env env{level, "a", note, ${data}}; // warning double-env
            void serve() { ${session} } };`,
          'main.cc': `#include "engine.h"\n${main(`auto a = std::make_unique<Engine>();
            Engine b; a.reset(); b.serve();`)}`,
        },
      ]),
    ),
  }));

describe("a logger's data that lasts", () =>
  testSnippets({
    'declared first':
      logger + main(`Log log; auto env = ${logging('&log')}; log = Log(); ${session}`),
    static: `${logger}Ort::Env make() { static Log log; return ${logging('&log')}; }`,
    "the caller's": `${logger}Ort::Env make(Log& log) { return ${logging('&log')}; }`,
    'on the heap': `${logger}Ort::Env make() { Log* log = new Log; return ${logging('log')}; }`,
    'moved to a member': `${logger}struct Model { std::unique_ptr<Log> kept; Ort::Env env{nullptr};
      Model() { auto log = std::make_unique<Log>(); env = ${logging('log.get()')};
        kept = std::move(log); } };`,
    'never read': `void note(void*, OrtLoggingLevel, const char* text) { puts(text); }
      Ort::Env make() { int unused; return ${logging('&unused')}; }`,
    'objects one after the other, or nested': `${logger}struct Engine {
      Ort::Env env{level, "a", note, this}; void serve() { ${session} } };
      ${main('{ Engine a; a.serve(); } Engine b; { Engine c; c.serve(); } b.serve();')}`,
  }));
