import { describe } from 'vitest';
import { testSnippets } from './snippets';

const create = 'api->CreateEnv(level, "a", &env)';
const inFunction = (body) => `static OrtEnv* env;\nvoid start(int mode) {\n${body}\n}`;

describe('unmatched creates', () =>
  testSnippets({
    'a leftover after both arms': inFunction(`
      if (mode) status = api->CreateEnvWithGlobalThreadPools(level, "a", pools, &env);
      else status = ${create};
      status = ${create}; // warning double-env`),
    'inside macros': inFunction(`CHECK(${create});\nCHECK(${create}); // warning double-env`),
    'in a loop': inFunction(`for (int i = 0; i < mode; i++) ${create}; // warning double-env`),
    'through a wrapper in another file': {
      'wrap.c':
        'OrtEnv* open_env(void) { OrtEnv* env; api->CreateEnv(level, "a", &env); return env; }',
      'main.c': `int main(void) {
        void* first = open_env();
        void* second = open_env(); // warning double-env
      }`,
    },
    'in a constructor and again in a method': `struct Loader {
      Loader() { ${create}; }
      void start() { ${create}; } // warning double-env
      ~Loader() { api->ReleaseEnv(env); }
      OrtEnv* env;
    };`,
    'after 200 ifs': inFunction(
      `${create};\n${Array.from({ length: 200 }, (_, n) => `if (flag${n}) use(env);`).join('\n')}
      ${create}; // warning double-env`,
    ),
  }));

describe('a second Env', () =>
  testSnippets({
    'with another level': `void a() {
      Ort::Env first(ORT_LOGGING_LEVEL_ERROR, "a");
      Ort::Env second(ORT_LOGGING_LEVEL_VERBOSE, "b"); // warning double-env
    }`,
    'with thread pools, after a global': `Ort::Env first;
      void a() {
        Ort::Env second(pools, ORT_LOGGING_LEVEL_WARNING, "b"); // warning double-env
      }`,
    'in a member, with another level': `
      struct A { Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"}; };
      struct B { Ort::Env env{ORT_LOGGING_LEVEL_INFO, "b"}; }; // warning double-env
      int main() { A a; B b; }`,
    'in a member that a constructor makes, after a local': `struct B {
        B() : env(std::make_unique<Ort::Env>(ORT_LOGGING_LEVEL_INFO, "b")) {} // warning double-env
        std::unique_ptr<Ort::Env> env;
      };
      void a() { Ort::Env first(ORT_LOGGING_LEVEL_ERROR, "a"); B b; }`,
    'in a local, after a member': `struct A { Ort::Env env; };
      void a() {
        A a;
        Ort::Env second(ORT_LOGGING_LEVEL_VERBOSE, "b"); // warning double-env
      }`,
    'with no harm': `void a() {
      Ort::Env first;
      Ort::Env second; // info double-env
    }`,
  }));

describe('look-alikes', () =>
  testSnippets({
    'exclusive branches': inFunction(`if (mode == 1) ${create};\nif (mode == 2) ${create};`),
    'opposite conditions': inFunction(`if (mode) ${create};\nif (!mode) ${create};`),
    'unrelated conditions': inFunction(`if (on_gpu()) ${create};\nif (on_cpu()) ${create};`),
    'a switch': inFunction(`switch (mode) { case 1: ${create}; break; default: ${create}; }`),
    'a retry': inFunction(`if (OrtStatus* status = ${create}; status) ${create};`),
    'a retry after an unseen check': inFunction(`if (!succeeded(${create})) ${create};`),
    'a null test': inFunction(`${create};\nif (env == nullptr) ${create};`),
    'a release between': inFunction(`${create}; api->ReleaseEnv(env); ${create};`),
    'preprocessor twins': inFunction(`#ifdef A\n${create};\n#else\n${create};\n#endif`),
    'twins in separate groups': inFunction(
      `#ifdef A\n${create};\n#endif\n#if B\n${create};\n#endif`,
    ),
    'a scope guard': `void use() { OrtEnv* env;
      for (;;) { ${create}; auto guard = finally([&] { api->ReleaseEnv(env); }); } }`,
    'separate tests': `static OrtEnv* env;\nTEST(A, B) { ${create}; }\nTEST(A, C) { ${create}; }`,
    'a guarded initialiser': `static OrtEnv* env;
      void ensure() { if (env) return; ${create}; }
      int main() { ensure(); ensure(); api->ReleaseEnv(env); }`,
    'members with two levels, one after the other': `
      struct A { Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"}; };
      struct B { Ort::Env env{ORT_LOGGING_LEVEL_INFO, "b"}; };
      int main() { { A a; } B b; }`,
    'one Env per object': `
      struct A { Ort::Env env{ORT_LOGGING_LEVEL_ERROR, "a"}; };
      struct B { B() : env(ORT_LOGGING_LEVEL_ERROR, "b") {} Ort::Env env; };
      int main() { Ort::Env none{nullptr}; A a; A again; B b; }`,
  }));
