// The generated projects of the source benchmark.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const plainFunction = (
  id,
) => `float blend${id}(const std::vector<float>& values, int stride) {
  float total = 0;
  for (size_t index = 0; index < values.size(); index += stride) {
    if (values[index] > limit(stride, "blend")) total += values[index] * weights[index % 4];
    else total -= std::min(values[index], 0.5f);
  }
  report(total, values.size());
  return total / static_cast<float>(values.size());
}
`;

export const faultyLoader = (
  id,
) => `struct Loader${id} { void load(); std::unique_ptr<Ort::Session> session; };
void Loader${id}::load() {
  Ort::Env env(ORT_LOGGING_LEVEL_ERROR, "model");
  Ort::SessionOptions options;
  if (threads > 0) options.SetIntraOpNumThreads(threads);
  session = std::make_unique<Ort::Session>(env, "model.onnx", options);
}
`;

const helpers = {
  'common/tensors.h': `#include <onnxruntime_cxx_api.h>
Ort::SessionOptions optionsFor(int threads, const std::string& provider);
void inputNamesOf(Ort::Session* session, std::vector<std::string>* names, std::vector<const char*>* pointers);
Ort::Value copyOf(OrtAllocator* allocator, const Ort::Value* tensor);
`,
  'common/tensors.cc': `#include "common/tensors.h"
Ort::SessionOptions optionsFor(int threads, const std::string& provider) {
  Ort::SessionOptions options;
  if (threads > 0) options.SetIntraOpNumThreads(threads);
  if (provider == "cuda") options.AppendExecutionProvider_CUDA(OrtCUDAProviderOptions{});
  else if (provider != "cpu") options.AppendExecutionProvider(provider);
  return options;
}
void inputNamesOf(Ort::Session* session, std::vector<std::string>* names, std::vector<const char*>* pointers) {
  Ort::AllocatorWithDefaultOptions allocator;
  names->resize(session->GetInputCount());
  pointers->resize(names->size());
  for (size_t index = 0; index < names->size(); index++) {
    (*names)[index] = session->GetInputNameAllocated(index, allocator).get();
    (*pointers)[index] = (*names)[index].c_str();
  }
}
Ort::Value copyOf(OrtAllocator* allocator, const Ort::Value* tensor) {
  auto shape = tensor->GetTensorTypeAndShapeInfo().GetShape();
  Ort::Value copy = Ort::Value::CreateTensor<float>(allocator, shape.data(), shape.size());
  const float* start = tensor->GetTensorData<float>();
  std::copy(start, start + shape[0], copy.GetTensorMutableData<float>());
  return copy;
}
`,
};

const stages = ['Encoder', 'Decoder', 'Joiner'];

const modelHeader = (id) => `#include "common/tensors.h"
class Model${id} {
 public:
  explicit Model${id}(const Config& config);
  ~Model${id}();
${stages.map((stage) => `  Ort::Value Run${stage}(Ort::Value input);`).join('\n')}
 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};
`;

const stageMethods = (stage) => `  void Init${stage}(const std::vector<char>& bytes) {
    session${stage}_ = std::make_unique<Ort::Session>(env_, bytes.data(), bytes.size(), options_);
    inputNamesOf(session${stage}_.get(), &names${stage}_, &pointers${stage}_);
    Ort::ModelMetadata metadata = session${stage}_->GetModelMetadata();
    auto size = metadata.LookupCustomMetadataMapAllocated("size", allocator_);
    if (!size) throw std::runtime_error("no size");
    size_ = atoi(size.get());
  }
  Ort::Value Run${stage}(Ort::Value input) {
    auto outputs = session${stage}_->Run({}, pointers${stage}_.data(), &input, 1, outputs_.data(), 1);
    if (size_ > 1) return copyOf(allocator_, &outputs[0]);
    return std::move(outputs[0]);
  }
`;

const stageFields = (stage) => `  std::unique_ptr<Ort::Session> session${stage}_;
  std::vector<std::string> names${stage}_;
  std::vector<const char*> pointers${stage}_;
`;

const modelSource = (id) => `#include "model${id}.h"
class Model${id}::Impl {
 public:
  explicit Impl(const Config& config)
      : env_(ORT_LOGGING_LEVEL_ERROR), options_(optionsFor(config.threads, config.provider)) {
${stages.map((stage) => `    if (config.has${stage}) Init${stage}(readFile(config.path));`).join('\n')}
  }
${stages.map(stageMethods).join('')} private:
  Ort::Env env_;
  Ort::SessionOptions options_;
  Ort::AllocatorWithDefaultOptions allocator_;
${stages.map(stageFields).join('')}  std::vector<const char*> outputs_;
  int size_ = 0;
};
Model${id}::Model${id}(const Config& config) : impl_(std::make_unique<Impl>(config)) {}
Model${id}::~Model${id}() = default;
${stages.map((stage) => `Ort::Value Model${id}::Run${stage}(Ort::Value input) { return impl_->Run${stage}(std::move(input)); }`).join('\n')}
`;

const recognizer = (id) => `#include "model${id}.h"
${faultyLoader(id)}
std::vector<int> recognize${id}(Model${id}& model, std::vector<float>& samples) {
  auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::array<int64_t, 2> shape{1, static_cast<int64_t>(samples.size())};
  Ort::Value input = Ort::Value::CreateTensor(memory, samples.data(), samples.size(), shape.data(), 2);
  Ort::Value scores = model.RunJoiner(model.RunDecoder(model.RunEncoder(std::move(input))));
  const float* score = scores.GetTensorData<float>();
  std::vector<int> tokens;
  for (int index = 0; index < shape[1]; index++)
    if (score[index] > 0.5f) tokens.push_back(index);
  return tokens;
}
${times(8, (index) => plainFunction(`${id}_${index}`)).join('\n')}`;

/** Ten files, of which three use the runtime. They hold one bug. */
function groupOf(id) {
  const folder = `part${Math.floor(id / 5)}`;
  const plain = times(7, (file) => [
    `${folder}/plain${id}_${file}.cc`,
    `#include <vector>\n${times(14, (index) => plainFunction(`${id}_${file}_${index}`)).join('\n')}`,
  ]);
  return [
    [`${folder}/model${id}.h`, modelHeader(id)],
    [`${folder}/model${id}.cc`, modelSource(id)],
    [`${folder}/recognizer${id}.cc`, recognizer(id)],
    ...plain,
  ];
}

export function writeFiles(folder, files) {
  for (const [name, text] of files) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/** As dense as a real project of speech models: files of 5 kB, many namesakes, and helpers that all call. */
export function writeProject(folder, count) {
  return writeFiles(folder, [...Object.entries(helpers), ...times(count / 10, groupOf).flat()]);
}

/** A loader in the manner of OpenGL's: each function looks the library up if need be, and calls into it. */
export const loaderStubs = (count) => `#include <dlfcn.h>
static void *library;
${times(count, (id) => `static void (*entry${id})(void);`).join('\n')}
int open_library(void) {
  library = dlopen("libdriver.so", RTLD_NOW);
  if (!library) return 0;
${times(count, (id) => `  entry${id} = (void (*)(void))dlsym(library, "stub${id}");`).join('\n')}
  return 1;
}
void close_library(void) { dlclose(library); }
${times(count, (id) => `void stub${id}(void) { if (!library) open_library(); entry${id}(); }`).join('\n')}
`;
