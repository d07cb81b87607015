import { describe } from 'vitest';
import { prelude, testSnippets } from './snippets';

const register = 'api->RegisterCustomOpsLibrary(options, path, &handle)';
const inMain = (body) =>
  `int main() { Ort::Env env; Ort::SessionOptions options; void* handle = nullptr;\n${body}\n}`;
const session = 'Ort::Session session(env, model, options);';
const guard = 'struct Library { void* handle; ~Library() { dlclose(handle); } };';

describe('a close under a session', () =>
  testSnippets({
    dlclose: inMain(`${register}; ${session}\ndlclose(handle); // error unsafe-unload`),
    FreeLibrary: inMain(`${register}; ${session}
      #ifdef _WIN32
      FreeLibrary(reinterpret_cast<HMODULE>(handle)); // error unsafe-unload
      #else
      if (handle) dlclose(handle); // error unsafe-unload
      #endif`),
    'a session that is never released': `void use(OrtEnv* env, OrtSessionOptions* options) {
      void* handle; OrtSession* session; ${register}; api->CreateSession(env, model, options, &session);
      dlclose(handle); // warning unsafe-unload
    }`,
    'a macro': `#define CLOSE(h) dlclose(h)\n${inMain(`${register}; ${session}\nCLOSE(handle); // error unsafe-unload`)}`,
    'before the session is made': inMain(
      `${register};\ndlclose(handle); // error unsafe-unload\n${session}`,
    ),
    'registered by hand': inMain(`handle = dlopen(path, RTLD_NOW);
      auto entry = (Entry)dlsym(handle, "RegisterCustomOps");
      entry(options, OrtGetApiBase()); ${session}
      dlclose(handle); // error unsafe-unload`),
    'a guard declared after the session':
      guard + inMain(`${register}; ${session}\nLibrary library{handle}; // error unsafe-unload`),
    'a destructor that runs before the members die': `
      struct Model {
        Model() { ${register}; session = Ort::Session(env, model, options); }
        ~Model() { dlclose(handle); } // error unsafe-unload
        Ort::Env env; Ort::SessionOptions options; Ort::Session session{nullptr}; void* handle;
      };`,
    "a builder's list": {
      'platform.cc': 'void unload(void* handle) { dlclose(handle); }',
      'builder.h': `${prelude}struct Builder { ~Builder(); void add(); Ort::Session build(Ort::Env&);
        Ort::SessionOptions options; std::vector<void*> handles; };`,
      'builder.cc': `#include "builder.h"
        void Builder::add() { void* handle; ${register}; handles.push_back(handle); }
        Ort::Session Builder::build(Ort::Env& env) { return Ort::Session(env, model, options); }
        Builder::~Builder() {
          for (void* handle : handles) unload(handle); // warning unsafe-unload
        }`,
    },
  }));

describe('safe closes', () =>
  testSnippets({
    "after the session's block": inMain(`${register}; { ${session} } dlclose(handle);`),
    'a guard declared before the session':
      guard + inMain(`${register}; Library library{handle}; ${session}`),
    'a deleter': inMain(
      `${register}; std::unique_ptr<void, decltype(&dlclose)> keep(handle, dlclose); ${session}`,
    ),
    'when registration fails': inMain(`if (${register} != nullptr) dlclose(handle); ${session}`),
    'giving up after a check': `void add(OrtSessionOptions* options) {
      void* handle; ${register}; if (!verify()) dlclose(handle); }`,
    'a probe and a system library': inMain(
      `${session} handle = dlopen("libcuda.so", 1); dlclose(handle);`,
    ),
    'the runtime owns the handle': inMain(
      `api->RegisterCustomOpsLibrary_V2(options, path); ${session}`,
    ),
  }));

const loader = (destructor, symbol) => ({
  'loader.h': `class Loader { public:
      static Loader* get() { static Loader instance; return &instance; }
      ~Loader(); void* open(const char* path);
    private: void closeAll(); void close(void* handle); std::map<std::string, void*> libraries; };`,
  'loader.cc': `#include "loader.h"
    Loader::~Loader() {
      ${destructor}
    }
    void* Loader::open(const char* path) { return libraries[path] = dlopen(path, RTLD_LAZY); }
    void Loader::closeAll() { for (const auto& entry : libraries) close(entry.second); }
    void Loader::close(void* handle) { dlclose(handle); }`,
  'api.cc': `#include "loader.h"
    void load(const char* path) {
      auto call = reinterpret_cast<Call>(dlsym(Loader::get()->open(path), "${symbol}"));
      call(0);
    }`,
});

describe("a static's destructor", () =>
  testSnippets({
    'reaches the close': loader('closeAll(); // warning unsafe-unload', '_opRegGet'),
    'of another registry': loader('closeAll(); // warning unsafe-unload', 'register_kernels'),
    'does not reach it': loader('', '_opRegGet'),
    'closes a driver': loader('closeAll();', 'cuMemHostRegister'),
  }));

const plugin = (body) =>
  `${body}\nextern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApiBase*) { return 0; }`;

describe('what a plugin leaves behind', () =>
  testSnippets({
    'a thread, a key, a handler and a callback': plugin(`void start() {
      pthread_create(&thread, 0, work, 0); // warning unsafe-unload
      pthread_key_create(&key, forget); // warning unsafe-unload
      signal(SIGUSR1, react); // warning unsafe-unload
      on_exit(finish, 0); // warning unsafe-unload
    }`),
    'each taken back': plugin(`
      void start() { pthread_create(&thread, 0, work, 0); pthread_key_create(&key, forget); old = signal(SIGUSR1, react); }
      void stop() { pthread_join(thread, 0); pthread_key_delete(key); signal(SIGUSR1, old); }`),
    'a handler that is saved and never restored': plugin(`void start() {
      sigaction(SIGUSR1, nullptr, &old);
      sigaction(SIGUSR1, &mine, nullptr); // warning unsafe-unload
    }`),
    'a handler that is saved and restored': plugin(`
      void start() { sigaction(SIGUSR1, nullptr, &old); sigaction(SIGUSR1, &mine, nullptr); }
      void stop() { sigaction(SIGUSR1, &old, nullptr); }`),
    'not a plugin': 'void start() { pthread_key_create(&key, forget); }',
  }));

describe('how the library is opened', () => {
  const closing = (opening, mark = '') => `void infer(Ort::Env& env) {
    ${opening}
    Ort::SessionOptions options;
    ((Register)dlsym(library, "RegisterCustomOps"))(options, OrtGetApiBase());
    Ort::Session session(env, "model.onnx", options);
    dlclose(library); ${mark}
  }`;
  const unsafe = '// error unsafe-unload';
  const withFlags = (flags) => `int flags = ${flags}; void* library = dlopen("ops.so", flags);`;
  const beside = (other) => `void* library = dlmopen(LM_ID_BASE, "ops.so", RTLD_NOW);
    void* other = dlmopen(LM_ID_BASE, "${other}", RTLD_NOW);`;
  testSnippets({
    'flags in a variable': closing(withFlags('RTLD_NOW | RTLD_LOCAL'), unsafe),
    'flags in a variable that pin it': closing(withFlags('RTLD_NOW | RTLD_NODELETE')),
    'dlmopen, with another library open': closing(beside('other.so'), unsafe),
    'dlmopen, with the same library open twice': closing(beside('ops.so')),
  });
});
