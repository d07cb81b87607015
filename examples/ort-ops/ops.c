/* An ONNX Runtime operator library with three element-wise operators in the domain "demo". */
#include "ort_abi.h"

#define TRY(call)               \
  do {                          \
    OrtStatus *status = (call); \
    if (status) return status;  \
  } while (0)

enum { MOST_DIMENSIONS = 16 };

typedef struct {
  OrtCustomOp base; /* first, so that the runtime's pointer to it is a pointer to the whole */
  const char *name;
  size_t input_count;
  struct {
    int type, arity;
  } inputs[2];
  /* Changes `y`, which starts as a copy of the first input. */
  OrtStatus *(*update)(OrtKernelContext *, float *y, size_t count);
} Operator;

static const OrtApi *api;

/* An optional input that is absent has no data and no elements. */
static OrtStatus *read_input(OrtKernelContext *context, size_t index, void **data, size_t *count) {
  const OrtValue *value = NULL;
  OrtTensorShape *shape;
  size_t given;
  *count = 0;
  TRY(api->KernelContext_GetInputCount(context, &given));
  if (index < given) TRY(api->KernelContext_GetInput(context, index, &value));
  if (!value) return NULL;
  TRY(api->GetTensorMutableData((OrtValue *)value, data));
  TRY(api->GetTensorTypeAndShape(value, &shape));
  OrtStatus *status = api->GetTensorShapeElementCount(shape, count);
  api->ReleaseTensorTypeAndShapeInfo(shape);
  return status;
}

static OrtStatus *twice(OrtKernelContext *context, float *y, size_t count) {
  for (size_t i = 0; i < count; i++) y[i] *= 2;
  return NULL;
}

static OrtStatus *shift(OrtKernelContext *context, float *y, size_t count) {
  void *amount;
  size_t amounts;
  TRY(read_input(context, 1, &amount, &amounts));
  for (size_t i = 0; i < count; i++) y[i] += amounts ? (float)*(int64_t *)amount : 1;
  return NULL;
}

static OrtStatus *total(OrtKernelContext *context, float *y, size_t count) {
  size_t terms;
  TRY(api->KernelContext_GetInputCount(context, &terms));
  for (size_t term = 1; term < terms; term++) {
    void *x;
    size_t length;
    TRY(read_input(context, term, &x, &length));
    if (length != count) return api->CreateStatus(ORT_FAIL, "Total needs inputs of one size");
    for (size_t i = 0; i < count; i++) y[i] += ((float *)x)[i];
  }
  return NULL;
}

static Operator operators[] = {
    {.name = "Twice",
     .update = twice,
     .input_count = 1,
     .inputs = {{ELEMENT_FLOAT, ARGUMENT_REQUIRED}}},
    {.name = "Shift",
     .update = shift,
     .input_count = 2,
     .inputs = {{ELEMENT_FLOAT, ARGUMENT_REQUIRED}, {ELEMENT_INT64, ARGUMENT_OPTIONAL}}},
    {.name = "Total",
     .update = total,
     .input_count = 1,
     .inputs = {{ELEMENT_FLOAT, ARGUMENT_VARIADIC}}},
};

static OrtStatus *create_output_like_input(OrtKernelContext *context, void **data) {
  const OrtValue *input;
  OrtValue *output;
  OrtTensorShape *shape;
  int64_t sizes[MOST_DIMENSIONS];
  size_t rank;
  TRY(api->KernelContext_GetInput(context, 0, &input));
  TRY(api->GetTensorTypeAndShape(input, &shape));
  OrtStatus *failure = api->GetDimensionsCount(shape, &rank);
  if (!failure && rank > MOST_DIMENSIONS)
    failure = api->CreateStatus(ORT_FAIL, "too many dimensions");
  if (!failure) failure = api->GetDimensions(shape, sizes, rank);
  api->ReleaseTensorTypeAndShapeInfo(shape);
  TRY(failure);
  TRY(api->KernelContext_GetOutput(context, 0, sizes, rank, &output));
  return api->GetTensorMutableData(output, data);
}

static OrtStatus *compute(void *kernel, OrtKernelContext *context) {
  void *x, *y;
  size_t count;
  TRY(read_input(context, 0, &x, &count));
  TRY(create_output_like_input(context, &y));
  for (size_t i = 0; i < count; i++) ((float *)y)[i] = ((float *)x)[i];
  return ((const Operator *)kernel)->update(context, y, count);
}

/* The operators have no state, so each serves as its own kernel. */
static OrtStatus *create_kernel(const OrtCustomOp *op, const OrtApi *unused,
                                const OrtKernelInfo *info, void **kernel) {
  *kernel = (void *)op;
  return NULL;
}

static void destroy_kernel(void *kernel) {}
static const Operator *whole(const OrtCustomOp *op) { return (const Operator *)op; }
static const char *name(const OrtCustomOp *op) { return whole(op)->name; }
static const char *default_provider(const OrtCustomOp *op) { return NULL; }
static size_t input_count(const OrtCustomOp *op) { return whole(op)->input_count; }
static int input_type(const OrtCustomOp *op, size_t i) { return whole(op)->inputs[i].type; }
static int input_arity(const OrtCustomOp *op, size_t i) { return whole(op)->inputs[i].arity; }
static int default_memory(const OrtCustomOp *op, size_t i) { return 0; }
static size_t output_count(const OrtCustomOp *op) { return 1; }
static int output_type(const OrtCustomOp *op, size_t i) { return ELEMENT_FLOAT; }
static int output_arity(const OrtCustomOp *op, size_t i) { return ARGUMENT_REQUIRED; }
static int one(const OrtCustomOp *op) { return 1; }

static const OrtCustomOp callbacks = {
    .version = ORT_API_VERSION,
    .GetName = name,
    .GetExecutionProviderType = default_provider,
    .GetInputTypeCount = input_count,
    .GetInputType = input_type,
    .GetInputCharacteristic = input_arity,
    .GetInputMemoryType = default_memory,
    .GetVariadicInputMinArity = one,
    .GetVariadicInputHomogeneity = one,
    .GetOutputTypeCount = output_count,
    .GetOutputType = output_type,
    .GetOutputCharacteristic = output_arity,
    .CreateKernelV2 = create_kernel,
    .KernelComputeV2 = compute,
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
    TRY(api->CreateCustomOpDomain("demo", &domain));
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
      operators[i].base = callbacks;
      TRY(api->CustomOpDomain_Add(domain, &operators[i].base));
    }
  }
  return api->AddCustomOpDomain(options, domain);
}
