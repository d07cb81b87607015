// Tensors over a buffer of the caller's.
import { describe } from 'vitest';
import { testSnippets } from './snippets';

const wrap = (data) => `Ort::Value::CreateTensor<float>(info, ${data}, 4, shape, 1)`;
const run = (inputs) => `session.Run(options, in, ${inputs}, 1, out, 1);`;
const wrapInC = (data, into) =>
  `api->CreateTensorWithDataAsOrtValue(info, ${data}, 16, shape, 1, type, ${into});`;
const runInC = (inputs) => `api->Run(session, NULL, in, ${inputs}, 1, out, 1, &result);`;

/** How a buffer is declared, and how a pointer to its data is written. */
const owners = [
  ['std::vector<float> b(4)', 'b.data()'],
  ['std::vector<float> b = load(path)', '&b[0]'],
  ['auto b = std::vector<float>(4)', '&b.front()'],
  ['std::vector<std::vector<float>> b(2)', 'b[1].data() + 1'],
  ['float b[4]', 'b'],
  ['float b[2][2] = {}', '&b[0][0]'],
  ['float b = 1', '&b'],
  ['std::array<float, 4> b{}', 'const_cast<float*>(b.data())'],
  ['auto b = std::make_unique<float[]>(4)', 'b.get()'],
  ['std::unique_ptr<float[]> b(new float[4])', 'b.get()'],
  ['std::shared_ptr<float[]> b(new float[4])', 'b.get()'],
  ['Eigen::MatrixXf b = source.transpose()', 'b.data()'],
  ['Eigen::Matrix<float, 2, 2, Eigen::RowMajor> b', 'b.data()'],
  ['cv::Mat b; cv::resize(image, b, size)', '(float*)b.data'],
  ['cv::Mat b(2, 2, CV_32F, cv::Scalar(0))', 'b.ptr<float>()'],
  ['auto b = cv::dnn::blobFromImage(image)', 'b.ptr<float>(0)'],
  ['cv::Mat b = image.clone()', 'reinterpret_cast<float*>(b.data)'],
  ['cv::Mat b = normalise(image)', 'b.ptr<float>()'],
  ['mine::Tensor b({2, 2})', 'b.Floats()'],
  ['mine::Tensor b(rows)', 'b.data()'],
  ['Blob b(rows, columns)', 'b.buffer'],
  ['Frame b', 'b.planes[0]'],
  ['std::vector<float> b(4)', '&*b.begin()'],
  ['Tensor<float> b = prepare(image)', 'b.raw<float>()'],
];

/** Objects that give a pointer to data that lives elsewhere. */
const views = [
  ['auto& b = kept', 'b.data()'],
  ['static std::vector<float> b(4)', 'b.data()'],
  ['float* b = new float[4]', 'b'],
  ['std::span<float> b(kept)', 'b.data()'],
  ['Eigen::Map<Eigen::MatrixXf> b(pointer, 2, 2)', 'b.data()'],
  ['cv::Mat b = image', 'b.ptr<float>()'],
  ['cv::Mat b = image(region)', 'b.ptr<float>()'],
  ['cv::Mat b = image.reshape(1)', 'b.ptr<float>()'],
  ['cv::Mat b(image, region)', 'b.ptr<float>()'],
  ['cv::Mat b(2, 2, CV_32F, pointer)', '(float*)b.data'],
  ['cv::Mat b(2, 2, CV_32F, kept.data())', '(float*)b.data'],
  ['torch::Tensor b = other.contiguous()', 'b.data_ptr<float>()'],
  ['std::shared_ptr<float[]> b = pool.acquire()', 'b.get()'],
  ['TensorView b(rows, columns)', 'b.data()'],
  ['mine::Tensor b(pointer, rows)', 'b.data()'],
  ['mine::Tensor b = model.input(0)', 'b.data()'],
  ['auto b = unseen(rows)', 'b.data()'],
];

const parameters = 'std::vector<float>& kept, float* pointer, const cv::Mat& image, int rows';
const placesOf = ([declaration, data], mark) => `
  Ort::Value make(${parameters}) {
    ${declaration}; ${mark}
    return ${wrap(data)};
  }
  void collect(${parameters}) {
    std::vector<Ort::Value> inputs;
    for (int i = 0; i < rows; ++i) {
      ${declaration}; ${mark}
      inputs.emplace_back(${wrap(data)});
    }
    ${run('inputs.data()')}
  }
  void inC(${parameters}) {
    OrtValue* input = NULL;
    if (rows) {
      ${declaration}; ${mark}
      ${wrapInC(data, '&input')}
    }
    ${runInC('&input')}
  }
  void inTime(${parameters}) {
    ${declaration};
    auto input = ${wrap(data)};
    ${run('&input')}
  }`;
const byDeclaration = (rows, mark) =>
  Object.fromEntries(rows.map((row) => [row.join(', as '), placesOf(row, mark)]));

describe('a local owner', () => testSnippets(byDeclaration(owners, '// error dangling-pointer')));
describe('what owns nothing', () => testSnippets(byDeclaration(views, '')));

describe('a buffer ends too soon', () =>
  testSnippets({
    'as a by-value argument': `
      Ort::Value a(std::vector<float> v) { return ${wrap('v.data()')}; } // error dangling-pointer
      Ort::Value b(Eigen::MatrixXf m) { return ${wrap('m.data()')}; } // error dangling-pointer
      Ort::Value c(Blob blob) { return ${wrap('blob.data()')}; } // warning dangling-pointer
      void d(float x, OrtValue** made) { ${wrapInC('&x', 'made')} } // warning dangling-pointer`,
    'as a temporary given to a helper in another file': {
      'wrap.h': `#include <onnxruntime_cxx_api.h>
        template <class T> Ort::Value over(const std::vector<T>& v) { return ${wrap('v.data()')}; }
        inline Ort::Value overBlob(const Blob& b) { return ${wrap('b.data()')}; }
        std::vector<float> load();`,
      'main.cc': `#include "wrap.h"
        void a(Ort::Session& session) {
          auto x = over(load()); // error dangling-pointer
          ${run('&x')}
          auto y = over(std::vector<float>{1, 2}); // error dangling-pointer
          ${run('&y')}
          auto z = overBlob(Blob(2, 2)); // error dangling-pointer
          ${run('&z')}
        }`,
    },
    'as the result of a matrix expression': `
      Ort::Value over(const Eigen::MatrixXf& m) { return ${wrap('m.data()')}; }
      void a(Eigen::MatrixXf& m) {
        auto x = over(m.transpose()); // error dangling-pointer
        auto y = over(m * 2); // error dangling-pointer
        ${run('&x')} ${run('&y')}
      }`,
    'when its vector grows, or is replaced': `
      void a() {
        std::vector<float> v(4);
        auto x = ${wrap('v.data()')};
        v.push_back(1); // error dangling-pointer
        ${run('&x')}
        auto y = ${wrap('v.data()')};
        v.resize(v.size() * 2); // error dangling-pointer
        ${run('&y')}
        auto z = ${wrap('v.data()')};
        v = load(path); // error dangling-pointer
        ${run('&z')}
      }`,
    'when it is freed by hand': `
      void a() {
        float* p = (float*)malloc(16);
        OrtValue* inputs[1];
        ${wrapInC('p', '&inputs[0]')}
        free(p); // error dangling-pointer
        ${runInC('inputs')}
      }
      void b(float* p) {
        auto x = ${wrap('p')};
        delete[] p; // error dangling-pointer
        ${run('&x')}
      }`,
    'when only a copy of it is kept': `
      void a(std::vector<std::vector<float>>& kept) {
        std::vector<Ort::Value> inputs;
        for (auto& item : items) {
          std::vector<float> v(4); // error dangling-pointer
          kept.push_back(v);
          inputs.push_back(${wrap('v.data()')});
        }
        ${run('&inputs[0]')}
      }`,
    'before another method runs the member': `
      class Model {
        std::vector<Ort::Value> inputs;
       public:
        void prepare() {
          std::vector<float> v(4); // error dangling-pointer
          inputs.push_back(${wrap('v.data()')});
        }
        void infer() { ${run('inputs.data()')} }
      };`,
    'as part of an object of the project': `
      struct Image { std::vector<float> pixels; float* begin() { return pixels.data(); } };
      struct Block { float* p; Block(int n) : p(new float[n]) {} ~Block() { delete[] p; } float* at() { return p; } };
      Ort::Value a() { Image i; return ${wrap('i.begin()')}; } // error dangling-pointer
      Ort::Value b() { Image i; return ${wrap('i.pixels.data()')}; } // error dangling-pointer
      Ort::Value c() { Block k(4); return ${wrap('k.at()')}; } // error dangling-pointer`,
    'in a lambda, or under a binding': `
      void a(Ort::IoBinding& binding) {
        auto make = [&](int n) {
          std::vector<float> v(n); // error dangling-pointer
          return ${wrap('v.data()')};
        };
        auto x = make(4);
        ${run('&x')}
        {
          float b[4]; // error dangling-pointer
          binding.BindInput("x", ${wrap('b')});
        }
        session.Run(options, binding);
      }`,
  }));

describe('a buffer is not reported', () =>
  testSnippets({
    'if only the shape ends, or the runtime allocated the tensor': `
      Ort::Value a(float* p) { int64_t shape[] = {4}; return ${wrap('p')}; }
      Ort::Value b(Ort::AllocatorWithDefaultOptions& heap) {
        std::vector<int64_t> shape{4};
        std::vector<float> v(4);
        auto x = Ort::Value::CreateTensor<float>(heap, shape.data(), shape.size());
        std::copy(v.begin(), v.end(), x.GetTensorMutableData<float>());
        return x;
      }`,
    'if the tensor is only destroyed, or asked for its shape': `
      void a() {
        Ort::Value x{nullptr};
        { std::vector<float> v(4); x = ${wrap('v.data()')}; ${run('&x')} }
        x.GetTensorTypeAndShapeInfo().GetShape();
      }
      void b() {
        float* p = malloc(16);
        OrtValue* x;
        ${wrapInC('p', '&x')}
        ${runInC('&x')}
        free(p);
        api->ReleaseValue(x);
      }`,
    'if it is moved, shared or returned with its tensor': `
      struct Input { std::vector<float> data; Ort::Value tensor; };
      Input a() { std::vector<float> v(4); auto x = ${wrap('v.data()')}; return {std::move(v), std::move(x)}; }
      Input b() { Input i; i.tensor = ${wrap('i.data.data()')}; return i; }
      void c() {
        std::vector<std::vector<float>> kept;
        std::vector<cv::Mat> images;
        std::vector<Input> both;
        std::vector<Ort::Value> inputs;
        for (int i = 0; i < n; ++i) {
          std::vector<float> v(4), w(4);
          cv::Mat m = image.clone();
          inputs.push_back(${wrap('v.data()')});
          inputs.push_back(${wrap('m.ptr<float>()')});
          auto x = ${wrap('w.data()')};
          kept.push_back(std::move(v));
          images.push_back(m);
          both.push_back({std::move(w), std::move(x)});
          kept.emplace_back(4);
          inputs.push_back(${wrap('kept.back().data()')});
        }
        ${run('inputs.data()')}
        ${run('&both[0].tensor')}
        auto made = b();
        ${run('&made.tensor')}
      }
      Ort::Value d(cv::Mat m) { return ${wrap('m.ptr<float>()')}; }
      Ort::Value e(float v[4]) { return ${wrap('v')}; }`,
    'if the tensor is replaced before it is read': `
      class Model {
        std::vector<Ort::Value> inputs;
        Ort::Value input{nullptr};
        void infer() { ${run('&input')} }
       public:
        void a() { std::vector<float> v(4); input = ${wrap('v.data()')}; infer(); }
        void b() { float v[4]; input = ${wrap('v')}; infer(); }
        void c() {
          for (int i = 0; i < n; ++i) { float v[4]; inputs[0] = ${wrap('v')}; ${run('inputs.data()')} }
          for (int i = 0; i < n; ++i) { float v[4]; inputs.clear(); inputs.push_back(${wrap('v')}); ${run('inputs.data()')} }
        }
      };`,
    'if a plain struct only points at it': {
      'image.h': 'struct Image { float* data; };',
      'main.cc': `#include <onnxruntime_cxx_api.h>
        #include "image.h"
        Ort::Value a(Image image) { return ${wrap('image.data')}; }
        Ort::Value b() { Unseen frame; grab(&frame); return ${wrap('frame.data')}; }`,
      'main.c': `#include <onnxruntime_c_api.h>
        OrtValue* c(Unseen frame) { OrtValue* x; ${wrapInC('frame.data', '&x')} return x; }`,
    },
    'if another matrix shares it': `
      cv::Mat flat() { cv::Mat a; fill(a); cv::Mat b = a.reshape(1, 3); return b; }
      cv::Mat turned() { cv::Mat a; fill(a); return a.t(); }
      void a() {
        cv::Mat m = flat(), n = turned();
        Ort::Value x[] = {${wrap('(float*)m.data')}, ${wrap('n.ptr<float>()')}};
        ${run('x')}
      }`,
    'if later rounds replace what the first one added': `
      void a(std::vector<Ort::Value>& inputs) {
        std::vector<float> v(1);
        for (int i = 0; i < 3; i++) {
          auto x = ${wrap('v.data()')};
          if (inputs.size() != 1) inputs.push_back(std::move(x));
          else inputs.at(0) = std::move(x);
          ${run('inputs.data()')}
          v.push_back(7);
        }
      }`,
    'if it is refilled in place': `
      void a(std::vector<float>& other, int n) {
        std::vector<float> v(n);
        auto x = ${wrap('v.data()')};
        v.resize(n); v = other; v = {1, 2}; v.assign(n, 0); v.clear(); v.push_back(1);
        ${run('&x')}
      }`,
    'if a temporary lasts for the whole use': `
      Ort::Value over(const std::vector<float>& v) { return ${wrap('v.data()')}; }
      void feed(const Ort::Value& x) { ${run('&x')} }
      std::vector<float> load();
      const std::vector<float>& cached(int key);
      void a() {
        feed(over(load()));
        const auto& v = load();
        auto x = over(v), y = over(cached(1));
        { auto copy = v; }
        feed(x); feed(y);
      }`,
  }));
