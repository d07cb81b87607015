/* Operators for the tests of `opvet check`. Each macro that is defined at compile time adds a group. */
#include <stdlib.h>
#include <string.h>
#include "onnxruntime_c_api.h"

#define FLOAT ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT
#define INT64 ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64
#define OK(call) do { if (call) abort(); } while (0)

static const OrtApi *api;

typedef struct { int64_t shape[8]; size_t rank, count; float *data; } View;
typedef struct { const struct Op *op; int64_t factor; float total, scratch[64]; } Kernel;

typedef struct Op {
  OrtCustomOp base;
  const char *name;
  OrtStatus *(*compute)(Kernel *, OrtKernelContext *);
  ONNXTensorElementDataType second; /* The type of a second input, if it has one. */
  int is_second_optional, are_all_optional, needs_factor, infers_shape, first_opset, last_opset;
  const char *provider;
} Op;

static View view(const OrtValue *value) {
  View v = {0};
  OrtTensorTypeAndShapeInfo *info;
  OK(api->GetTensorTypeAndShape(value, &info));
  OK(api->GetDimensionsCount(info, &v.rank));
  OK(api->GetDimensions(info, v.shape, v.rank));
  OK(api->GetTensorShapeElementCount(info, &v.count));
  api->ReleaseTensorTypeAndShapeInfo(info);
  OK(api->GetTensorMutableData((OrtValue *)value, (void **)&v.data));
  return v;
}
static View input(OrtKernelContext *context, size_t index) {
  const OrtValue *value;
  OK(api->KernelContext_GetInput(context, index, &value));
  return view(value);
}
static float *output(OrtKernelContext *context, View like) {
  OrtValue *value;
  OK(api->KernelContext_GetOutput(context, 0, like.shape, like.rank, &value));
  return view(value).data;
}
static OrtStatus *refuse(const char *why) { return api->CreateStatus(ORT_INVALID_ARGUMENT, why); }

#define KERNEL(name) static OrtStatus *name(Kernel *kernel, OrtKernelContext *context)
#define X_AND_Y View x = input(context, 0); float *y = output(context, x)
#define EACH for (size_t i = 0; i < x.count; i++)

KERNEL(times) { X_AND_Y; EACH y[i] = kernel->factor * x.data[i]; return NULL; }
KERNEL(image) { return input(context, 0).rank == 4 ? times(kernel, context) : refuse("not an image"); }
KERNEL(eleven) { return input(context, 0).count == 11 ? times(kernel, context) : refuse("not eleven"); }
KERNEL(bias) {
  View x = input(context, 0), b = input(context, 1);
  if (x.rank != 2 || b.rank != 1 || b.shape[0] != x.shape[1]) return refuse("no value for each column");
  float *y = output(context, x);
  EACH y[i] = x.data[i] + b.data[i % b.count];
  return NULL;
}
KERNEL(gather) {
  View table = input(context, 0), x = input(context, 1);
  float *y = output(context, x);
  EACH y[i] = table.data[((int64_t *)x.data)[i]];
  return NULL;
}
/* It takes its input for an image, and does not ask. */
KERNEL(planes) {
  X_AND_Y;
  for (int64_t i = 0; i < x.shape[0] * x.shape[1] * x.shape[2] * x.shape[3]; i++) y[i] = x.data[i];
  return NULL;
}

KERNEL(spills) { X_AND_Y; EACH y[i] = x.data[i]; if (x.count) y[x.count] = 0; return NULL; }
KERNEL(peeks) { X_AND_Y; EACH y[i] = x.data[i + 1]; return NULL; }
KERNEL(scribbles) { X_AND_Y; EACH y[i] = x.data[i] *= 2; return NULL; }
KERNEL(scratches) { X_AND_Y; EACH y[i] = x.data[i]; if (x.count == 15) x.data[0] = 0; return NULL; }
KERNEL(skips) { X_AND_Y; EACH if (i % 8 != 6 && i + 1 < x.count) y[i] = x.data[i]; return NULL; }
KERNEL(forgets) { return NULL; }
KERNEL(sums) { X_AND_Y; EACH y[i] = kernel->total += x.data[i]; return NULL; }
KERNEL(shares) {
  X_AND_Y;
  if (x.count > 64) return refuse("too large");
  EACH kernel->scratch[i] = x.data[i];
  EACH y[i] = kernel->scratch[i];
  return NULL;
}
KERNEL(flattens) {
  View x = input(context, 0);
  float *y = output(context, (View){.shape = {x.count}, .rank = 1});
  EACH y[i] = x.data[i];
  return NULL;
}
KERNEL(segfaults) { return *(OrtStatus *volatile *)0; }
KERNEL(trusts) { X_AND_Y; float b = input(context, 1).data[0]; EACH y[i] = x.data[i] + b; return NULL; }
KERNEL(aborts) { abort(); }
void *volatile lost;
KERNEL(leaks) { lost = memset(malloc(4096), 1, 4096); return eleven(kernel, context); }

static Op ops[] = {
#ifdef SOUND
  {.name = "Times", .compute = times, .needs_factor = 1, .infers_shape = 1},
  {.name = "Image", .compute = image},
  {.name = "Bias", .compute = bias, .second = FLOAT},
  {.name = "Lite", .compute = times, .are_all_optional = 1},
  {.name = "Gather", .compute = gather, .second = INT64},
#endif
#ifdef RANKS
  {.name = "Planes", .compute = planes},
  {.name = "Scratches", .compute = scratches},
#endif
#ifdef FUSSY
  {.name = "Eleven", .compute = eleven, .needs_factor = 1},
#endif
#ifdef IDLE
  {.name = "Aborts", .compute = aborts},
  {.name = "Gpu", .compute = times, .provider = "CUDAExecutionProvider"},
#endif
#ifdef BROKEN
  {.name = "Spills", .compute = spills},
  {.name = "Peeks", .compute = peeks},
  {.name = "Scribbles", .compute = scribbles},
  {.name = "Skips", .compute = skips},
  {.name = "Forgets", .compute = forgets},
  {.name = "Sums", .compute = sums},
  {.name = "Shares", .compute = shares},
  {.name = "Flattens", .compute = flattens, .infers_shape = 1},
  {.name = "Segfaults", .compute = segfaults},
  {.name = "Trusts", .compute = trusts, .second = FLOAT, .is_second_optional = 1},
#endif
#ifdef VERSIONS
  {.name = "Versioned", .compute = times, .first_opset = 1, .last_opset = 2},
  {.name = "Versioned", .compute = spills, .first_opset = 3, .last_opset = 4},
#endif
#ifdef LEAKY
  {.name = "Leaks", .compute = leaks, .needs_factor = 1},
#endif
};

#define OP ((const Op *)op)
static OrtStatus *create(const OrtCustomOp *op, const OrtApi *given, const OrtKernelInfo *info, void **made) {
  int64_t factor = 2;
  OrtStatus *status = OP->needs_factor ? given->KernelInfoGetAttribute_int64(info, "factor", &factor) : NULL;
  if (status) return status;
  Kernel *kernel = *made = calloc(1, sizeof *kernel);
  kernel->op = OP;
  kernel->factor = factor;
  return NULL;
}
static OrtStatus *compute(void *kernel, OrtKernelContext *context) { return ((Kernel *)kernel)->op->compute(kernel, context); }
static void destroy(void *kernel) { free(kernel); }
static OrtStatus *infer(const OrtCustomOp *op, OrtShapeInferContext *context) {
  OrtTensorTypeAndShapeInfo *info;
  OK(api->ShapeInferContext_GetInputTypeShape(context, 0, &info));
  return api->ShapeInferContext_SetOutputTypeShape(context, 0, info);
}
static const char *name(const OrtCustomOp *op) { return OP->name; }
static const char *provider(const OrtCustomOp *op) { return OP->provider; }
static int first_opset(const OrtCustomOp *op) { return OP->first_opset; }
static int last_opset(const OrtCustomOp *op) { return OP->last_opset; }
static size_t inputs(const OrtCustomOp *op) { return OP->second ? 2 : 1; }
static size_t outputs(const OrtCustomOp *op) { return 1; }
static ONNXTensorElementDataType type(const OrtCustomOp *op, size_t i) { return i ? OP->second : FLOAT; }
static OrtMemType memory(const OrtCustomOp *op, size_t i) { return OrtMemTypeDefault; }
static OrtCustomOpInputOutputCharacteristic arity(const OrtCustomOp *op, size_t i) {
  return OP->are_all_optional || (i && OP->is_second_optional) ? INPUT_OUTPUT_OPTIONAL : INPUT_OUTPUT_REQUIRED;
}

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  static OrtCustomOpDomain *domain;
  api = base->GetApi(17);
  if (!domain) {
    OK(api->CreateCustomOpDomain("test", &domain));
    for (Op *op = ops; op < ops + sizeof ops / sizeof *ops; op++) {
      op->base = (OrtCustomOp){
        .version = 17, .GetName = name, .GetExecutionProviderType = provider,
        .CreateKernelV2 = create, .KernelComputeV2 = compute, .KernelDestroy = destroy,
        .GetInputTypeCount = inputs, .GetInputType = type, .GetInputCharacteristic = arity,
        .GetOutputTypeCount = outputs, .GetOutputType = type, .GetOutputCharacteristic = arity,
        .GetInputMemoryType = memory, .InferOutputShapeFn = op->infers_shape ? infer : NULL};
      if (op->first_opset) op->base.GetStartVersion = first_opset, op->base.GetEndVersion = last_opset;
      OK(api->CustomOpDomain_Add(domain, &op->base));
    }
  }
  return api->AddCustomOpDomain(options, domain);
}
