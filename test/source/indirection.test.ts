import { describe } from 'vitest';
import { testSnippets } from './snippets';

describe('lambdas', () =>
  testSnippets({
    'a returned lambda takes its session along': `
      std::function<void()> runner() {
        Ort::Env env; // error env-lifetime
        auto session = std::make_shared<Ort::Session>(env, path, options);
        return [session] { session->GetInputCount(); };
      }`,
    'one that takes the Env too': `
      std::function<void()> runner() {
        auto env = std::make_shared<Ort::Env>();
        auto session = std::make_shared<Ort::Session>(*env, path, options);
        return [env, session] { session->GetInputCount(); };
      }`,
    'threads drop their copies when they end': `
      int main() {
        std::vector<std::thread> threads;
        Ort::Env env;
        auto session = std::make_shared<Ort::Session>(env, path, options);
        threads.emplace_back([=] { session->GetInputCount(); });
        for (auto& thread : threads) thread.join();
      }`,
    'a deleter keeps the Env': `
      std::shared_ptr<Ort::Session> load() {
        auto env = std::make_shared<Ort::Env>();
        return std::shared_ptr<Ort::Session>(new Ort::Session(*env, path, options),
                                             [env](Ort::Session* session) { delete session; });
      }`,
    'an empty deleter ends nothing': `
      Ort::Session load() {
        std::shared_ptr<Ort::Env> env(new Ort::Env, [](Ort::Env*) {});
        return Ort::Session(*env, path, options);
      }`,
    'a scope guard resets the session': `
      struct Job {
        std::unique_ptr<Ort::Session> session;
        void work() {
          Ort::Env env;
          session = std::make_unique<Ort::Session>(env, path, options);
          auto guard = finally([this] { session.reset(); });
        }
      };`,
  }));

describe('macros that are told which call to make', () =>
  testSnippets({
    'by its name': `
      #define CALL(name, ...) check(api->name(__VA_ARGS__))
      OrtSession* load() {
        OrtEnv* env; OrtSession* session;
        CALL(CreateEnv, level, "a", &env);
        CALL(CreateSession, env, path, options, &session);
        CALL(ReleaseEnv, env); // error env-lifetime
        return session;
      }`,
    'by pasting': `
      #define DROP(Kind, handle) do { api->Release##Kind(handle); handle = NULL; } while (0)
      int main() {
        OrtEnv* env;
        api->CreateEnv(level, "a", &env);
        DROP(Env, env);
        api->CreateEnv(level, "b", &env);
        DROP(Env, env);
        DROP(Env, env);
      }`,
  }));

const stage = `struct Stage {
  void load(Ort::Env& env) { session = std::make_unique<Ort::Session>(env, path, options); }
  void close() { session.reset(); }
  std::unique_ptr<Ort::Session> session;
};`;

describe('the order of members', () =>
  testSnippets({
    'a session inside a member': `${stage}
      struct Pipeline {
        Pipeline() { first.load(env); }
        Stage first; // warning env-lifetime
        Ort::Env env;
      };`,
    'which the destructor closes': `${stage}
      struct Pipeline {
        Pipeline() { first.load(env); }
        ~Pipeline() { first.close(); }
        Stage first;
        Ort::Env env;
      };`,
    'which is given another Env': `${stage}
      struct Pipeline { Pipeline(Ort::Env& outer) { first.load(outer); } Stage first; Ort::Env env; };`,
    'an alias template': `
      template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;
      struct Model {
        Owned<OrtSession> session; // warning env-lifetime
        Owned<OrtEnv> env;
      };`,
    'a shared Env that the class makes': `
      struct Model {
        Model() : env(std::make_shared<Ort::Env>()) {}
        Ort::Session session; // warning env-lifetime
        std::shared_ptr<Ort::Env> env;
      };`,
    'a shared Env from elsewhere': `
      struct Model { Model() { env = sharedEnv(); } Ort::Session session; std::shared_ptr<Ort::Env> env; };`,
    'an Env member that is never used': `
      struct Model {
        Model() { static Ort::Env lasting; session = Ort::Session(lasting, path, options); }
        Ort::Session session{nullptr};
        Ort::Env env{nullptr};
      };`,
    'a destructor that resets each element': `
      struct Pool {
        ~Pool() { for (auto& each : sessions) each.reset(); }
        std::vector<std::unique_ptr<Ort::Session>> sessions;
        Ort::Env env;
      };`,
  }));

const byHand = (ending) => `
  struct Model {
    Model() { env = new Ort::Env; session = new Ort::Session(*env, path, options); }
    ${ending}
    Ort::Env* env;
    Ort::Session* session;
  };`;

describe('members that are ended by hand', () =>
  testSnippets({
    'the Env first': byHand('~Model() { delete env; delete session; } // warning env-lifetime'),
    'in a method': byHand('void close() { delete env; delete session; } // warning env-lifetime'),
    'the session first': byHand('~Model() { delete session; delete env; }'),
  }));

describe('objects that are hard to tell', () =>
  testSnippets({
    'a class that is named like one of the runtime': `
      struct Session {
        Session(const char* path, int threads, int device) {
          Ort::Env env; // error env-lifetime
          inner = Ort::Session(env, path, options);
        }
        Ort::Session inner{nullptr};
      };`,
    'a session that unseen code may keep': `
      struct Model {
        void load() {
          Ort::Env env; // error env-lifetime
          session = new Ort::Session(env, path, options);
          setInputNames(session);
        }
        Ort::Session* session;
      };`,
    'an Env that is moved to the heap': `
      struct Model {
        void load() {
          Ort::Env env;
          session = Ort::Session(env, path, options);
          kept = new Ort::Env(std::move(env));
        }
        Ort::Env* kept;
        Ort::Session session{nullptr};
      };`,
    'a global made from a temporary Env': `
      Ort::Session session = Ort::Session(Ort::Env(), path, options); // warning env-lifetime`,
    'a class whose header is missing': `
      void Model::load() {
        Ort::Env env; // error env-lifetime
        this->session = std::make_shared<Ort::Session>(env, path, options);
      }`,
    "a singleton closes a library that a caller's options point into": `
      struct Libraries {
        static Libraries& instance() { static Libraries one; return one; }
        void* open(const char* path) { handles.push_back(dlopen(path, RTLD_NOW)); return handles.back(); }
        ~Libraries() { for (void* each : handles) dlclose(each); } // info unsafe-unload
        std::vector<void*> handles;
      };
      void extend(OrtSessionOptions* options) {
        auto entry = (Entry)dlsym(Libraries::instance().open(path), "RegisterCustomOps");
        entry(options, OrtGetApiBase());
      }`,
  }));
