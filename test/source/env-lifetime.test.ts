import { describe, expect, test } from 'vitest';
import { lint, prelude, testSnippets } from './snippets';

const escaping = (declaration, env = 'env') => `
  struct Model { void load(); std::unique_ptr<Ort::Session> session; };
  void Model::load() {
    ${declaration} // error env-lifetime
    session = std::make_unique<Ort::Session>(${env}, path, options);
  }`;

describe('a session escapes a local Env', () =>
  testSnippets({
    parentheses: escaping('Ort::Env env(level, name);'),
    braces: escaping('const Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"};'),
    'no initialiser': escaping('Ort::Env env;'),
    auto: escaping('auto env = Ort::Env(ORT_LOGGING_LEVEL_ERROR, "a");'),
    'a bare level': escaping('Ort::Env env = ORT_LOGGING_LEVEL_ERROR;'),
    make_unique: escaping('auto env = std::make_unique<Ort::Env>();', '*env'),
    'reset with new': escaping('std::shared_ptr<Ort::Env> env; env.reset(new Ort::Env);', '*env'),
    'a using-directive': `using namespace Ort; ${escaping('Env env;')}`,
    'a namespace alias': `namespace rt = Ort; ${escaping('rt::Env env;')}`,
    'a typedef': `typedef Ort::Env World; ${escaping('World env;')}`,
    'a factory': `Ort::Env make() { return Ort::Env(); } ${escaping('auto env = make();')}`,
    'a temporary': escaping('session.reset(new Ort::Session(Ort::Env(), p, o)); return;'),
    'a member declared below, shadowed': `
      class Model {
        Model() : session(nullptr) {
          try {
            Ort::Env env; // error env-lifetime
            this->session = Ort::Session(env, path, options);
          } catch (const Ort::Exception& error) { throw; }
        }
        Ort::Env env{nullptr};
        Ort::Session session;
      };`,
    'a class that is out of sight': `
      bool Model::load() {
        Ort::Env env; // error env-lifetime
        if (!exists(path)) return false;
        session_ = new Ort::Session(env, path, options);
        return true;
      }`,
    'returned in several ways': `
      Ort::Session a() {
        Ort::Env env; // error env-lifetime
        return {env, path, options};
      }
      std::optional<Ort::Session> b() {
        Ort::Env env; // error env-lifetime
        if (ready) { Ort::Session session(env, path, options); return session; }
        return std::nullopt;
      }
      template <class Path> Ort::Session* c(Path path) {
        Ort::Env env; // error env-lifetime
        auto* session = new Ort::Session(env, path, options);
        return session;
      }
      void d(Ort::Session* out) {
        Ort::Env env; // error env-lifetime
        *out = Ort::Session(env, path, options);
      }`,
    'moved into a heap struct or a container': `
      struct State { Ort::Session session; };
      std::vector<Ort::Session> all;
      State* a() {
        Ort::Env env; // error env-lifetime
        Ort::Session session(env, path, options);
        return new State{std::move(session)};
      }
      void b() {
        Ort::Env env; // error env-lifetime
        all.emplace_back(env, path, options);
      }`,
    'a bare block, in a lambda': `
      auto work = 0;
      void start() { spawn([] {
        Ort::Session session{nullptr};
        {
          Ort::Env env; // error env-lifetime
          session = Ort::Session(env,
      #ifdef _WIN32
            wide,
      #else
            narrow,
      #endif
            options);
        }
        kernel<<<1, 2>>>(data);
        session.Run(inputs);
      }); }`,
    'a pimpl in other files': {
      'model.h': 'class MODEL_API Model { struct Impl; std::unique_ptr<Impl> impl; Model(); };',
      'model.cc': `${prelude}#include "model.h"
        struct Model::Impl { std::optional<Ort::Session> session; };
        Model::Model() : impl(std::make_unique<Impl>()) {
          Ort::Env env; // error env-lifetime
          impl->session.emplace(env, path, options);
        }`,
    },
  }));

describe('an Env that lasts', () =>
  testSnippets({
    'static, global, member or reference': `
      Ort::Env global;
      struct Model { Ort::Env env; std::unique_ptr<Ort::Session> s; void a(); void b(Ort::Env&); };
      void Model::a() { s.reset(new Ort::Session(env, path, options)); }
      void Model::b(Ort::Env& env) { s.reset(new Ort::Session(env, path, options)); }
      Ort::Session c() { return Ort::Session(global, path, options); }`,
    'a static in a getter': `
      Ort::Env& shared() { static Ort::Env env; return env; }
      Ort::Session load() { auto& env = shared(); return Ort::Session(env, path, options); }`,
    'a session that stays local': `
      std::vector<float> infer() {
        Ort::Env env;
        auto session = std::make_unique<Ort::Session>(env, path, options);
        describe(session.get());
        return run(*session);
      }`,
    'the Env goes along': `
      struct Pair { std::shared_ptr<Ort::Env> env; Ort::Session session{nullptr}; };
      Pair load() {
        auto env = std::make_shared<Ort::Env>();
        Pair pair;
        pair.session = Ort::Session(*env, path, options);
        pair.env = env;
        return pair;
      }
      void Unseen::load() {
        Ort::Env env;
        session_ = Ort::Session(env, path, options);
        env_ = std::move(env);
      }`,
    'comments, dead code and other libraries': `
      // Ort::Env env; session = Ort::Session(env, path, options);
      #if 0
      void a() { Ort::Env env; session = Ort::Session(env, path, options); }
      #endif
      void b() { db::Env env; session = db::Session(env, path, options); }`,
  }));

const created =
  'api->CreateEnv(level, "a", &env); api->CreateSession(env, path, options, &session);';

describe('releases in C', () =>
  testSnippets({
    'released before the run': `
      int main() { OrtEnv* env; OrtSession* session; ${created}
        CHECK(api->ReleaseEnv(env)); // error env-lifetime
        api->Run(session, 0);
      }`,
    'released before the return': `
      OrtSession* load() { OrtEnv* env; OrtSession* session; ${created}
        api->ReleaseEnv(env); // error env-lifetime
        return session;
      }`,
    'the wrong order in a shutdown function': `
      static OrtEnv* env; static OrtSession* session;
      void start(void) { ${created} }
      void stop(void) {
        if (env) api->ReleaseEnv(env); // warning env-lifetime
        if (session) api->ReleaseSession(session);
      }`,
    'one release too many': `
      void use() { OrtEnv* env; api->CreateEnv(level, "a", &env);
        api->ReleaseEnv(env);
        api->ReleaseEnv(env); // error env-lifetime
      }`,
    'error paths and goto': `
      int use() { OrtEnv* env = NULL; OrtSession* session = NULL; ${created}
        api->ReleaseSessionOptions(options);
        if (check(session)) { api->ReleaseEnv(env); return 1; }
        if (prepare(session)) goto done;
        api->Run(session, 0);
      done:
        if (session) api->ReleaseSession(session);
        if (env) api->ReleaseEnv(env);
        return 0;
      }`,
  }));

describe('the order of members and statics', () =>
  testSnippets({
    'across access sections': `
      class Model {
       public:
        std::unique_ptr<Ort::Session> session; // warning env-lifetime
        ~Model() { free(buffer); }
       private:
        Ort::Env env;
      };`,
    'in a base': `
      struct Base { Ort::Session session{nullptr}; };
      struct Model : Base {
        Ort::Env env; // warning env-lifetime
      };`,
    'an allocator, and wrapped C types': `
      template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;
      struct Model {
        std::unique_ptr<OrtAllocator, Free> allocator; // warning env-lifetime
        std::unique_ptr<OrtSession, Free> session;
      };`,
    'a shared session, made here or borrowed': `
      struct Maker {
        void load() { session = std::make_shared<Ort::Session>(env, path, options); }
        std::shared_ptr<Ort::Session> session; // warning env-lifetime
        Ort::Env env;
      };
      struct Borrower {
        void use(Maker* other) { session = other->session; describe(other->env); }
        std::shared_ptr<Ort::Session> session;
        Ort::Env env;
      };`,
    'right or excused': {
      'a.h': `${prelude}
        struct A { Ort::Env env; Ort::Session session; };
        struct B { Ort::Session session; static Ort::Env env; Ort::Env& other; };
        struct C { Ort::Session* session; Ort::Env env; ~C() { delete session; } };
        struct D { std::unique_ptr<Ort::Session> session; Ort::Env env; ~D(); void close(); };`,
      'a.cc': '#include "a.h"\nD::~D() { close(); }\nvoid D::close() { session.reset(); }',
    },
    'statics in two files': {
      'env.cc': `${prelude}Ort::Env env; // info env-lifetime`,
      'model.cc': `${prelude}extern Ort::Env env;\nstatic Ort::Session session(env, "a", Ort::SessionOptions{});`,
    },
    'statics in the right order': `
      static Ort::Env env;
      static std::unique_ptr<Ort::Session> session;
      void load() { session = std::make_unique<Ort::Session>(env, path, options); }`,
    'a provider unregistered at exit': `
      struct Guard { ~Guard() {
        api->UnregisterExecutionProviderLibrary(env, "a"); // info env-lifetime
      } };
      static Guard guard;`,
  }));

test("a class derived from the runtime's is called an object", async () => {
  const { findings } = await lint(`struct Options : Ort::SessionOptions {};
    Options make() {
      Options options;
      Ort::CustomOpDomain domain("demo");
      options.Add(domain);
      return options;
    }`);
  expect(findings[0].message).toContain('the object that needs it');
  expect(JSON.stringify(findings)).not.toContain('undefined');
});
