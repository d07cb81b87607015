// What the runtime lends, and the names and paths that it reads. Buffers have a file of their own.
import { describe, expect, test } from 'vitest';
import { lint, testSnippets } from './snippets';

const run = (names) => `session.Run(Ort::RunOptions{}, ${names}, inputs, 1, out, 1)`;
const allocated = 'session.GetInputNameAllocated(i, heap)';
const results = `auto outputs = ${run('in')};`;

describe('names', () =>
  testSnippets({
    'of a temporary': `
      void a() {
        const char* name = ${allocated}.get(); // error dangling-pointer
        ${run('&name')};
      }
      void b() {
        const char* names[] = {${allocated}.get()}; // error dangling-pointer
        ${run('names')};
      }
      void c() {
        auto name = ${allocated}.get(); // error dangling-pointer
        std::cout << name;
      }
      void d() {
        std::string_view name = ${allocated}.get(); // error dangling-pointer
        std::string copy(name);
      }
      void e() {
        const char* name = ("input" + std::to_string(i)).c_str(); // error dangling-pointer
        ${run('&name')};
      }`,
    'local to the loop that collects them': `
      void a(std::vector<std::string>& all) {
        std::vector<const char*> names(n), others, copies;
        for (int i = 0; i < n; ++i) {
          Ort::AllocatedStringPtr name = ${allocated}; // error dangling-pointer
          names[i] = name.get();
          std::string text = name.get(); // error dangling-pointer
          others.emplace_back(text.c_str());
        }
        for (auto each : all) copies.push_back(each.data()); // error dangling-pointer
        ${run('names.data()')}; ${run('&others[0]')}; ${run('copies.data()')};
      }`,
    'kept by a constructor in another file than the class': {
      'model.h': `#include <onnxruntime_cxx_api.h>
        class Model { public: Model(); void infer(); std::vector<const char*> a, b; };`,
      'model.cc': `#include "model.h"
        Model::Model() {
          auto name = ${allocated}; // error dangling-pointer
          a.push_back(name.get());
          std::string text = name.get(); // error dangling-pointer
          b.push_back(text.c_str());
        }
        void Model::infer() { ${run('a.data()')}; ${run('b.data()')}; }`,
    },
    'of short strings that move': `
      void a() {
        std::vector<std::string> texts;
        std::vector<const char*> names;
        for (auto& each : all) {
          texts.push_back(each); // error dangling-pointer
          names.push_back(texts.back().c_str());
        }
        ${run('names.data()')};
      }
      void b(std::vector<std::string>& texts) {
        const char* name;
        {
          std::string text = "x"; // error dangling-pointer
          name = text.c_str();
          texts.push_back(std::move(text));
        }
        ${run('&name')};
      }`,
    'of strings in an object that is run elsewhere': `
      struct Names { std::vector<std::string> texts; std::vector<const char*> raw; };
      void a(Names* names) {
        for (size_t i = 0; i < n; ++i) {
          names->texts.push_back(${allocated}.get()); // warning dangling-pointer
          names->raw.push_back(names->texts.back().c_str());
        }
      }`,
    'freed before the run': `
      void a() {
        char* names[2];
        for (int i = 0; i < 2; ++i) {
          CHECK(api->SessionGetInputName(session, i, heap, &names[i]));
          heap->Free(heap, names[i]); // error dangling-pointer
        }
        api->Run(session, NULL, names, inputs, 2, out, 1, &result);
      }
      void b() {
        char* name = session.GetInputName(0, heap);
        std::vector<const char*> names{name};
        heap.Free(name); // error dangling-pointer
        ${run('names.data()')};
      }`,
    'that are copied, or whose owners are kept': `
      struct Model {
        std::vector<Ort::AllocatedStringPtr> owners;
        std::vector<std::string> texts, roomy;
        std::deque<std::string> steady;
        std::vector<const char*> names;
        Model() {
          roomy.reserve(n);
          for (int i = 0; i < n; ++i) {
            auto name = ${allocated};
            names.push_back(name.get());
            texts.emplace_back(name.get());
            unseen.push_back(${allocated}.get());
            owners.push_back(std::move(name));
            names.push_back(${allocated}.release());
            names.push_back(strdup(${allocated}.get()));
            roomy.push_back(${allocated}.get());
            names.push_back(roomy.back().c_str());
            steady.push_back(${allocated}.get());
            names.push_back(steady.back().c_str());
          }
          for (const auto& text : texts) names.push_back(text.c_str());
        }
        void infer() { ${run('names.data()')}; }
      };
      std::string first() { return ${allocated}.get(); }
      std::string second() { auto p = session.GetInputName(0, heap); std::string copy = p; heap->Free(heap, p); return copy; }
      void inC() {
        char* name;
        api->SessionGetInputName(session, 0, heap, &name);
        api->Run(session, NULL, &name, inputs, 1, out, 1, &result);
        api->AllocatorFree(heap, name);
      }`,
  }));

describe('views', () =>
  testSnippets({
    'that outlive their TypeInfo': `
      void a() {
        auto view = session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo(); // error dangling-pointer
        view.GetShape();
      }
      struct Model {
        Ort::ConstTensorTypeAndShapeInfo view;
        void load() {
          Ort::TypeInfo info = session->GetOutputTypeInfo(0); // error dangling-pointer
          view = info.GetTensorTypeAndShapeInfo();
        }
        size_t size() { return view.GetElementCount(); }
      };
      void inC() {
        api->SessionGetInputTypeInfo(session, 0, &info);
        const OrtTensorTypeAndShapeInfo* view;
        api->CastTypeInfoToTensorInfo(info, &view);
        api->ReleaseTypeInfo(info); // error dangling-pointer
        api->GetDimensionsCount(view, &rank);
      }`,
    'that are read in time, or own what they describe': `
      auto a() { return session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(); }
      void b() { const auto& info = session.GetInputTypeInfo(0); auto view = info.GetTensorTypeAndShapeInfo(); view.GetShape(); }
      auto c() { ${results} return outputs[0].GetTensorTypeAndShapeInfo(); }`,
  }));

describe("a tensor's data", () =>
  testSnippets({
    'that outlives the tensor': `
      float* a() {
        ${results} // error dangling-pointer
        return outputs[0].GetTensorMutableData<float>();
      }
      cv::Mat b() {
        std::vector<Ort::Value> outputs = ${run('in')}; // error dangling-pointer
        float* data = outputs.front().GetTensorMutableData<float>();
        return cv::Mat(2, 2, CV_32F, data);
      }
      float c() {
        auto* data = ${run('in')}[0].GetTensorData<float>(); // error dangling-pointer
        return data[0];
      }
      struct Result { const float* scores; };
      Result d() {
        ${results} // error dangling-pointer
        Result result;
        result.scores = outputs[1].GetTensorData<float>() + 1;
        return result;
      }
      struct Model {
        float* scores;
        void infer() {
          ${results} // warning dangling-pointer
          scores = outputs.at(0).GetTensorMutableData<float>();
        }
      };
      void inC() {
        OrtValue* output = NULL;
        float* data;
        api->Run(session, NULL, in, inputs, 1, out, 1, &output);
        api->GetTensorMutableData(output, (void**)&data);
        api->ReleaseValue(output); // error dangling-pointer
        printf("%f", *data);
      }`,
    'in a pair, a reshaped matrix or a member that is out of sight': `
      std::pair<int, float*> a(std::vector<Ort::Value> outputs) { // error dangling-pointer
        std::pair<int, float*> result;
        result.second = outputs[2].GetTensorMutableData<float>();
        return result;
      }
      cv::Mat b() {
        ${results} // error dangling-pointer
        cv::Mat whole(2, 2, CV_32F, outputs[0].GetTensorMutableData<float>());
        return whole.reshape(1, 4);
      }
      void Unseen::c() {
        ${results} // warning dangling-pointer
        scores = outputs[0].GetTensorData<float>();
      }`,
    'through a reference into a temporary': `
      float a() {
        auto& first = ${run('in')}.front(); // error dangling-pointer
        return first.GetTensorData<float>()[0];
      }`,
    'that is copied out, or whose tensor is kept': `
      std::vector<float> a() { ${results} auto* p = outputs[0].GetTensorData<float>(); return {p, p + 4}; }
      cv::Mat b() { ${results} return cv::Mat(2, 2, CV_32F, outputs[0].GetTensorMutableData<float>()).clone(); }
      Eigen::MatrixXf c() { ${results} return Eigen::Map<Eigen::MatrixXf>(outputs[0].GetTensorMutableData<float>(), 2, 2); }
      float d() { ${results} return *outputs[0].GetTensorData<float>(); }
      float* e(Ort::IoBinding& binding) { std::vector<Ort::Value> v = binding.GetOutputValues(); return v[0].GetTensorMutableData<float>(); }
      float* f(float* p) { auto x = Ort::Value::CreateTensor<float>(info, p, 4, shape, 1); return x.GetTensorMutableData<float>(); }
      struct Model {
        std::vector<Ort::Value> kept;
        Ort::Value state{nullptr};
        float* g() { kept = ${run('in')}; return kept[0].GetTensorMutableData<float>(); }
        float* h() { ${results} auto* p = outputs[1].GetTensorMutableData<float>(); state = std::move(outputs[1]); return p; }
      };
      void inC(OrtValue** outputs) {
        float* data;
        api->GetTensorMutableData(outputs[0], (void**)&data);
        api->ReleaseValue(outputs[1]);
        printf("%f", data[0]);
      }`,
  }));

describe('paths', () =>
  testSnippets({
    'of a temporary': `
      std::wstring widen(const std::string& text);
      void a(std::string folder) {
        const char* path = (folder + "/net.onnx").c_str(); // error dangling-pointer
        Ort::Session session(env, path, options);
      }
      void b(std::string name) {
        const wchar_t* path = widen(name).c_str(); // error dangling-pointer
        auto session = std::make_unique<Ort::Session>(env, path, options);
      }
      void c(std::filesystem::path file) {
        auto path = file.string().c_str(); // error dangling-pointer
        api->CreateSession(env, path, options, &session);
      }
      void d(std::string name) {
        const wchar_t* path = std::wstring(name.begin(), name.end()).c_str(); // error dangling-pointer
        Ort::Session session(env, path, options);
      }`,
    'that last': `
      const std::string& chosen(int index);
      void a(std::string folder) {
        Ort::Session first(env, (folder + "/net.onnx").c_str(), options);
        const char* path = chosen(1).c_str();
        Ort::Session second(env, path, options);
        path = settings.path().c_str();
        Ort::Session third(env, path, options);
      }`,
  }));

const allocate = 'x = Ort::Value::CreateTensor<float>(arena, shape, 1);';

describe("a tensor of a session's allocator", () =>
  testSnippets({
    'declared before it': `
      void a() {
        Ort::Value x{nullptr}; // warning dangling-pointer
        Ort::Allocator arena(session, info);
        ${allocate}
      }
      struct Cache {
        Ort::Value x{nullptr}; // warning dangling-pointer
        Ort::Allocator arena;
        Cache(Ort::Session& session) : arena(session, info) { ${allocate} }
      };
      void inC(OrtAllocator* arena) {
        OrtValue* x;
        api->CreateTensorAsOrtValue(arena, shape, 1, type, &x);
        api->ReleaseAllocator(arena); // warning dangling-pointer
        api->ReleaseValue(x);
      }`,
    'declared after it, or emptied': `
      void a() { Ort::Allocator arena(session, info); Ort::Value x{nullptr}; ${allocate} }
      void b() { Ort::Value x{nullptr}; Ort::Allocator arena(session, info); ${allocate} x = Ort::Value{nullptr}; }
      void c() { Ort::Value x{nullptr}; Ort::AllocatorWithDefaultOptions arena; ${allocate} }`,
  }));

const kernel = (member, parameter, mark = '') => `
  struct Kernel { ${member}; Kernel(const OrtApi& given) : api(given) {} };
  struct Op { void* CreateKernel(${parameter}, const OrtKernelInfo*) const { return new Kernel(api); } }; ${mark}`;

describe("a kernel's API", () =>
  testSnippets({
    'as a reference to a copy': kernel(
      'const OrtApi& api',
      'OrtApi api',
      '// error dangling-pointer',
    ),
    'as a wrapper of a copy': kernel(
      'Ort::CustomOpApi api',
      'const OrtApi api',
      '// error dangling-pointer',
    ),
    'as a pointer to a copy': `struct Kernel { const OrtApi* api; Kernel(OrtApi given, const OrtKernelInfo*) : api(&given) {} }; // warning dangling-pointer`,
    'as a reference to the original': kernel('const OrtApi& api', 'const OrtApi& api'),
    'as a copy': kernel('OrtApi api', 'OrtApi api'),
    'as a wrapper of its own copy': `struct Kernel { OrtApi api; Ort::CustomOpApi ort; Kernel(OrtApi given) : api(given), ort(api) {} };
      void* make(OrtApi api) { return new Kernel(api); }`,
  }));

const outputs = 'auto outputs = session.Run(options, in, &x, 1, out, 1);';
const firstData = 'outputs[0].GetTensorMutableData<float>()';
const over = (data) => `Ort::Value::CreateTensor<float>(info, ${data}, 4, shape, 1)`;
const error = '// error dangling-pointer';
const transform = (
  parameter,
  mark = '',
) => `void a(Ort::Session& session, std::vector<std::string>& names) {
  std::vector<const char*> in(names.size());
  std::transform(names.begin(), names.end(), in.begin(), [](${parameter}) { return name.c_str(); }); ${mark}
  session.Run(options, in.data(), &x, 1, out, 1); }`;

describe('a pointer that travels', () =>
  testSnippets({
    'in a pair or a tuple': `
      std::pair<float*, size_t> a() { ${outputs} ${error}
        return {${firstData}, 10}; }
      auto b() { ${outputs} ${error}
        return std::make_tuple(${firstData}, 10); }`,
    'into a copy in a pair': `
      std::pair<std::vector<float>, int> a() { ${outputs} float* p = ${firstData};
        return {std::vector<float>(p, p + 4), 10}; }
      std::pair<std::string, int> b() { auto name = ${allocated}; return std::make_pair(name.get(), 1); }`,
    "to a loop's next round": `
      void a(float* state, int count) { for (int i = 0; i < count; i++) {
        auto x = ${over('state')};
        ${outputs} ${error}
        state = ${firstData}; } }
      void b(int count) { std::vector<float> ids(4); auto x = ${over('ids.data()')};
        for (int i = 0; i < count; i++) { ${outputs}
          ids.push_back(i); } } ${error}`,
    'to a next round that replaces it first': `
      void a(int count) { std::vector<float> ids(4); Ort::Value x{nullptr};
        for (int i = 0; i < count; i++) { x = ${over('ids.data()')}; ${outputs} ids.push_back(i); } }
      void b(int count) { float* best = nullptr;
        for (int i = 0; i < count; i++) { ${outputs} best = ${firstData}; show(best); } }`,
    'past a loop that searches': `float* a(int count) { const Device* found = nullptr;
      for (int i = 0; i < count; i++) if (fits(i) && ready(i)) { found = devices[i]; break; }
      if (found == nullptr) return nullptr;
      ${outputs} ${error}
      return ${firstData}; }`,
    'through std::transform, from a copy': transform('std::string name', error),
    'through std::transform, from a reference': transform('const std::string& name'),
  }));

test('a loan that could not be parsed is reported as skipped', async () => {
  const { results } = await lint(`float* a() { ${outputs}
    float* p = ${firstData};
    kept = @ outputs[1].GetTensorData<float>() @ 3 4;
    return nullptr; }`);
  expect(results[0].skippedLines).toMatchObject([{ line: 4 }]);
});

test('a use in another method is shown on its own line', async () => {
  const { findings } = await lint(`struct Net { std::vector<const char*> in;
    Net() { auto name = ${allocated}; in.push_back(name.get()); }
    void go() {
      session.Run(options, in.data(), &x, 1, out, 1); } };`);
  expect(findings[0].related.at(-1).location.line).toBe(5);
});

test("a finding names the borrow, the owner's end and the use", async () => {
  const { findings } = await lint(`void a() {
    Ort::Value x{nullptr};
    {
      std::vector<float> samples(4);
      x = Ort::Value::CreateTensor<float>(info, samples.data(), 4, shape, 1);
    }
    session.Run(options, in, &x, 1, out, 1);
  }`);
  expect(findings).toMatchObject([
    {
      message: expect.stringContaining("'samples' is destroyed at the end of its block"),
      location: { line: 5 },
      related: [6, 7, 8].map((line) => ({ location: { line } })),
    },
  ]);
});

const byValue = (more, call) => `
  Ort::Value over(std::vector<float> v) { ${more} return Ort::Value::CreateTensor<float>(info, v.data(), v.size(), shape, 1); }
  void a(int n, std::vector<float>& mine, const std::vector<float>& yours) { std::vector<float> ones(4); const std::vector<float> fixed(4); auto inputs = ${call}; }`;

test.each([
  [
    `void a() { auto name = ${allocated}.get(); puts(name); }`,
    [`auto nameOwner = ${allocated}; `, 'nameOwner'],
  ],
  [`void a() { auto name = on ? ${allocated}.get() : "x"; puts(name); }`, []],
  [`void a() { const char* name; { auto p = ${allocated}.get(); name = p; } puts(name); }`, []],
  [kernel('const OrtApi& api', 'OrtApi api'), ['const OrtApi&']],
  [byValue('', 'over(ones)'), ['std::vector<float>&']],
  [byValue('v[0] = 1;', 'over(ones)'), []],
  [byValue('', 'over(fixed)'), []],
  [byValue('', 'over(mine)'), ['std::vector<float>&']],
  [byValue('', 'over(yours)'), []],
  [byValue('', 'over({1, 2})'), []],
])('a fix is offered only where it is safe: %s', async (code, texts) => {
  const { findings } = await lint(code);
  expect(findings).toHaveLength(1);
  const edits = (findings[0].fixes ?? []).flatMap((fix) => fix.edits);
  expect(edits.map(({ text }) => text)).toEqual(texts);
});
