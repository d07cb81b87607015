import { describe } from 'vitest';
import { prelude, testSnippets } from './snippets';

const head =
  'OrtStatus* ORT_API_CALL RegisterCustomOps(OrtSessionOptions* options, const OrtApiBase* base)';
const entry = (body) => `extern "C" ${head} {\n${body}\nreturn nullptr; }`;
const add = (op) =>
  `static Ort::CustomOpDomain domain{"a"}; domain.Add(${op}); Ort::UnownedSessionOptions(options).Add(domain);`;

describe('op-lifetime', () =>
  testSnippets({
    'an automatic operator': entry(`Twice op; // error op-lifetime\n${add('&op')}`),
    'a local smart pointer':
      entry(`std::unique_ptr<OrtLiteCustomOp> op{CreateLiteCustomOp("a", "b", f)}; // error op-lifetime
      ${add('op.get()')}`),
    'through the C API': entry(`OrtCustomOp op = {0}; // error op-lifetime
      OrtCustomOpDomain* domain; api->CreateCustomOpDomain("a", &domain);
      if (auto status = api->CustomOpDomain_Add(domain, &op)) return status;
      api->AddCustomOpDomain(options, domain);`),
    'a local domain': entry(`static Twice op;
      Ort::CustomOpDomain domain{"a"}; // error op-lifetime
      domain.Add(&op); Ort::UnownedSessionOptions(options).Add(domain);`),
    'in a local container': entry(`std::vector<std::unique_ptr<Twice>> ops; // error op-lifetime
      ops.push_back(std::make_unique<Twice>());
      static Ort::CustomOpDomain domain{"a"};
      for (auto& op : ops) domain.Add(op.get());`),
    'in a helper': `void fill(Ort::CustomOpDomain& domain) {
      const Twice op{1, 2}; // error op-lifetime
      domain.Add(&op); }`,
    'static operators': entry(`static Twice a; static auto b = std::make_unique<Twice>();
      ${add('&a')} domain.Add(b.get()); domain.Add(&global);`),
    'pointers into lasting storage': entry(`const OrtCustomOp* first = lookup(); ${add('first')}
      for (auto& op : all()) domain.Add(&op);
      for (const auto& op : owned) domain.Add(op.get());`),
    'a domain that is kept': `static void keep(Ort::CustomOpDomain&& domain) {
        static std::vector<Ort::CustomOpDomain> kept; kept.push_back(std::move(domain)); }
      ${entry(`Ort::CustomOpDomain a{"a"}, b{"b"}; Ort::UnownedSessionOptions view(options);
        view.Add(a); view.Add(b); keep(std::move(a)); b.release();`)}`,
    'locals before the session': `TEST(A, B) { Ort::Env env; Ort::SessionOptions options; Twice op;
      Ort::CustomOpDomain domain{"a"}; domain.Add(&op); options.Add(domain);
      Ort::Session session(env, path, options); }`,
  }));

describe('thread-context', () =>
  testSnippets({
    'device handles in a map': `struct Context { ~Context() { cublasDestroy(handle); } };
      using Contexts = std::unordered_map<const void*, std::shared_ptr<Context>>;
      thread_local std::unique_ptr<Contexts> contexts; // info thread-context`,
    'a pointer back to the provider': `struct Context { Provider* owner; ~Context() { owner->count--; } };
      void use() { thread_local Context context; } // warning thread-context
      ${entry('')}`,
    'plain data, weak references and a leak': `struct Context { ~Context() { cublasDestroy(handle); } };
      thread_local std::vector<float> scratch;
      thread_local std::vector<std::weak_ptr<Context>> cache;
      thread_local Context* leaked = new Context;`,
  }));

describe('entry-point', () =>
  testSnippets({
    'no linkage': `${head} { return 0; } // error entry-point`,
    'a misspelt guard': {
      'ops.h': `${prelude}#ifdef _cplusplus\nextern "C" {\n#endif\n${head};\n#ifdef _cplusplus\n}\n#endif`,
      'ops.cc': `#include "ops.h"\n${head} { return 0; } // error entry-point`,
    },
    'wrong parameters':
      'extern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions*, const OrtApi*) {} // error entry-point',
    'linkage from a header': {
      'ops.h': `${prelude}#ifdef __cplusplus\nextern "C" {\n#endif\n${head};\n#ifdef __cplusplus\n}\n#endif`,
      'ops.cc': `#include "ops.h"\n${head} { return 0; }`,
    },
    'linkage from a block': `extern "C" { ${head} { return 0; } }`,
    'a header or macro out of sight': {
      'a.cc': `#include "missing.h"\n${head} { return 0; }`,
      'b.cc': `PLUGIN_EXPORT ${head} { return 0; }`,
    },
    'a C file': { 'ops.c': `${head} { return 0; }` },
  }));
