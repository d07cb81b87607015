// Operators that copy their input, each with a class of its own for what it does besides.
#include <cstdlib>
#include <cstring>
#include <vector>
#include "onnxruntime_c_api.h"

static const OrtApi *api;
static OrtCustomOpDomain *domain;

static void must(OrtStatus *status) { if (status) abort(); }

// Keeps the compiler from dropping a block that nothing reads.
static void use(const void *block) { asm volatile("" : : "r"(block) : "memory"); }

static void copy(OrtKernelContext *context) {
  const OrtValue *input; OrtValue *output; OrtTensorTypeAndShapeInfo *shape;
  size_t rank, count; int64_t sizes[16]; void *from, *to;
  must(api->KernelContext_GetInput(context, 0, &input));
  must(api->GetTensorTypeAndShape(input, &shape));
  must(api->GetDimensionsCount(shape, &rank));
  must(api->GetDimensions(shape, sizes, rank));
  must(api->GetTensorShapeElementCount(shape, &count));
  api->ReleaseTensorTypeAndShapeInfo(shape);
  must(api->KernelContext_GetOutput(context, 0, sizes, rank, &output));
  must(api->GetTensorMutableData(const_cast<OrtValue *>(input), &from));
  must(api->GetTensorMutableData(output, &to));
  if (count) memcpy(to, from, count * sizeof(float));
}

struct Named : OrtCustomOp { const char *name; };

template <class Kernel> void add(const char *name) {
  static Named op{};
  op.name = name;
  op.version = 14;
  op.CreateKernel = [](const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *) -> void * { return new Kernel; };
  op.KernelCompute = [](void *kernel, OrtKernelContext *context) { static_cast<Kernel *>(kernel)->run(context); copy(context); };
  op.KernelDestroy = [](void *kernel) { delete static_cast<Kernel *>(kernel); };
  op.GetName = [](const OrtCustomOp *op) { return static_cast<const Named *>(op)->name; };
  op.GetExecutionProviderType = [](const OrtCustomOp *) -> const char * { return nullptr; };
  op.GetInputMemoryType = [](const OrtCustomOp *, size_t) { return OrtMemTypeDefault; };
  op.GetInputTypeCount = op.GetOutputTypeCount = [](const OrtCustomOp *) -> size_t { return 1; };
  op.GetInputType = op.GetOutputType = [](const OrtCustomOp *, size_t) { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; };
  op.GetInputCharacteristic = op.GetOutputCharacteristic = [](const OrtCustomOp *, size_t) { return INPUT_OUTPUT_REQUIRED; };
  must(api->CustomOpDomain_Add(domain, &op));
}
#define ADD(Kernel) add<Kernel>(#Kernel)

static void add_operators();

__attribute__((destructor)) static void release_domain() { if (domain) api->ReleaseCustomOpDomain(domain); }

extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  api = base->GetApi(ORT_API_VERSION);
  if (!domain) {
    must(api->CreateCustomOpDomain("demo", &domain));
    add_operators();
  }
  return api->AddCustomOpDomain(options, domain);
}
