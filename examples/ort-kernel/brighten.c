/* An ONNX Runtime operator, image::Brighten, with a bug on purpose. Its cases are beside this file. */
#include <stdlib.h>

#include "ort_abi.h"

#define TRY(call)               \
  do {                          \
    OrtStatus *status = (call); \
    if (status) return status;  \
  } while (0)

static const OrtApi *api;

static OrtStatus *read_image(OrtKernelContext *context, int64_t size[2], float **pixels) {
  const OrtValue *image;
  OrtTensorShape *shape;
  size_t rank;
  TRY(api->KernelContext_GetInput(context, 0, &image));
  TRY(api->GetTensorTypeAndShape(image, &shape));
  OrtStatus *failure = api->GetDimensionsCount(shape, &rank);
  if (!failure && rank != 2) failure = api->CreateStatus(ORT_FAIL, "an image has two dimensions");
  if (!failure) failure = api->GetDimensions(shape, size, rank);
  api->ReleaseTensorTypeAndShapeInfo(shape);
  return failure ? failure : api->GetTensorMutableData((OrtValue *)image, (void **)pixels);
}

static OrtStatus *brighten(void *kernel, OrtKernelContext *context) {
  const float gain = *(const float *)kernel;
  int64_t size[2];
  float *in, *out;
  OrtValue *result;
  TRY(read_image(context, size, &in));
  TRY(api->KernelContext_GetOutput(context, 0, size, 2, &result));
  TRY(api->GetTensorMutableData(result, (void **)&out));

  const int64_t height = size[0], width = size[1];
  for (int64_t y = 0; y < height; y++, in += width, out += width) {
    /* Four pixels at a time. The bug: the rest is left out. */
    int64_t x = 0;
    for (; x + 4 <= width; x += 4)
      for (int i = 0; i < 4; i++) out[x + i] = gain * in[x + i];
    /* The fix: for (; x < width; x++) out[x] = gain * in[x]; */
  }
  return NULL;
}

static OrtStatus *create_kernel(const OrtCustomOp *op, const OrtApi *unused,
                                const OrtKernelInfo *info, void **kernel) {
  float gain;
  TRY(api->KernelInfoGetAttribute_float(info, "gain", &gain));
  if (!(*kernel = malloc(sizeof gain))) return api->CreateStatus(ORT_FAIL, "out of memory");
  *(float *)*kernel = gain;
  return NULL;
}

static void destroy_kernel(void *kernel) { free(kernel); }
static const char *name(const OrtCustomOp *op) { return "Brighten"; }
static const char *default_provider(const OrtCustomOp *op) { return NULL; }
static size_t one(const OrtCustomOp *op) { return 1; }
static int is_float(const OrtCustomOp *op, size_t i) { return ELEMENT_FLOAT; }
static int is_required(const OrtCustomOp *op, size_t i) { return ARGUMENT_REQUIRED; }
static int default_memory(const OrtCustomOp *op, size_t i) { return 0; }

static const OrtCustomOp operator = {
    .version = ORT_API_VERSION,
    .GetName = name,
    .GetExecutionProviderType = default_provider,
    .GetInputTypeCount = one,
    .GetInputType = is_float,
    .GetInputCharacteristic = is_required,
    .GetInputMemoryType = default_memory,
    .GetOutputTypeCount = one,
    .GetOutputType = is_float,
    .GetOutputCharacteristic = is_required,
    .CreateKernelV2 = create_kernel,
    .KernelComputeV2 = brighten,
    .KernelDestroy = destroy_kernel,
};

/* One domain serves every session, and lasts as long as the library. */
static OrtCustomOpDomain *domain;

__attribute__((destructor)) static void release_domain(void) {
  if (domain) api->ReleaseCustomOpDomain(domain);
}

#ifdef _WIN32
__declspec(dllexport)
#endif
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  api = base->GetApi(ORT_API_VERSION);
  if (!api) return base->GetApi(1)->CreateStatus(ORT_FAIL, "needs ONNX Runtime 1.16 or later");
  if (!domain) {
    TRY(api->CreateCustomOpDomain("image", &domain));
    TRY(api->CustomOpDomain_Add(domain, &operator));
  }
  return api->AddCustomOpDomain(options, domain);
}
