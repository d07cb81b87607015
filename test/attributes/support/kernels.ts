// Libraries whose operators differ only in what they do as their kernels are created.
import { creationSlots } from '../../../src/runtimes/onnxruntime/attribute-abi';
import { compileLibrary } from '../../support/compile';

const slots = Object.entries(creationSlots).map(([name, slot]) => `#define SLOT_${name} ${slot}`);

const prelude = `
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "ort_abi.h"
${slots.join('\n')}

static const OrtApi *api;
static const void *info;
typedef OrtStatus *(*Function)(const void *, const void *, void *, void *);
#define API(name) ((const Function *)api)[SLOT_##name]
#define NEED(call) do { OrtStatus *status = (call); if (status) return status; } while (0)
#define REFUSE(text) return api->CreateStatus(ORT_FAIL, text)

/* What was read last. */
static float number;
static int64_t integer, integers[16];
static float numbers[16];
static char text[64];
static size_t size;
static OrtStatus *get_float(const char *name) { return API(KernelInfoGetAttribute_float)(info, name, &number, 0); }
static OrtStatus *get_int(const char *name) { return API(KernelInfoGetAttribute_int64)(info, name, &integer, 0); }
static OrtStatus *get_sized(Function get, const char *name, void *out) {
  NEED(get(info, name, NULL, &size));
  return get(info, name, out, &size);
}
static OrtStatus *get_string(const char *name) { return get_sized(API(KernelInfoGetAttribute_string), name, text); }
static OrtStatus *get_ints(const char *name) { return get_sized(API(KernelInfoGetAttributeArray_int64), name, integers); }
static OrtStatus *get_floats(const char *name) { return get_sized(API(KernelInfoGetAttributeArray_float), name, numbers); }
static OrtStatus *get_tensor(const char *name) {
  void *allocator, *value;
  NEED(api->GetAllocatorWithDefaultOptions(&allocator));
  return API(KernelInfoGetAttribute_tensor)(info, name, allocator, &value);
}

typedef struct { OrtCustomOp base; const char *name; OrtStatus *(*body)(void); } Operator;
static const char *name_of(const OrtCustomOp *op) { return ((const Operator *)op)->name; }
static const char *no_provider(const OrtCustomOp *op) { return NULL; }
static size_t one(const OrtCustomOp *op) { return 1; }
static int is_float(const OrtCustomOp *op, size_t index) { return ELEMENT_FLOAT; }
static int zero(const OrtCustomOp *op, size_t index) { return 0; }
static OrtStatus *compute(void *kernel, OrtKernelContext *context) { return NULL; }
static OrtStatus *create(const OrtCustomOp *op, const OrtApi *given, const OrtKernelInfo *own, void **kernel) {
  api = given, info = own;
  NEED(((const Operator *)op)->body());
  *kernel = malloc(1);
  return NULL;
}
static void add(OrtCustomOpDomain *domain, const char *name, OrtStatus *(*body)(void)) {
  Operator *op = (Operator *)calloc(1, sizeof *op);
  op->name = strdup(name), op->body = body;
  op->base.version = 16;
  op->base.GetName = name_of;
  op->base.GetExecutionProviderType = no_provider;
  op->base.GetInputTypeCount = op->base.GetOutputTypeCount = one;
  op->base.GetInputType = op->base.GetOutputType = is_float;
  op->base.GetInputCharacteristic = op->base.GetOutputCharacteristic = op->base.GetInputMemoryType = zero;
  op->base.CreateKernelV2 = create;
  op->base.KernelComputeV2 = compute;
  op->base.KernelDestroy = free;
  api->CustomOpDomain_Add(domain, &op->base);
}`;

/** `bodies` go from an operator's name, in the domain "test", to the C or C++ statements that create its kernel. */
export function kernelSource(bodies, { above = '', more = '' } = {}) {
  const entries = Object.entries(bodies);
  return `${prelude}
${above}
${entries.map(([name, body]) => `static OrtStatus *make_${name}(void) { ${body} return NULL; }`).join('\n')}
#ifdef __cplusplus
extern "C"
#endif
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  OrtCustomOpDomain *domain;
  api = base->GetApi(16);
  api->CreateCustomOpDomain("test", &domain);
  ${entries.map(([name]) => `add(domain, "${name}", make_${name});`).join('\n')}
  ${more}
  return api->AddCustomOpDomain(options, domain);
}`;
}

export const kernelLibrary = (bodies, options = {}) =>
  compileLibrary(kernelSource(bodies, options), options);

/** For example `scale: float!, axis: int`, where `!` marks a required one. Else why they are not known. */
export function outlineOf({ attributes, unknownAttributes }) {
  if (!attributes) return `unknown: ${unknownAttributes?.reason}`;
  return attributes
    .map(({ name, type, otherTypes = [], required }) => {
      return `${name}: ${[type, ...otherTypes].join('|')}${required ? '!' : ''}`;
    })
    .join(', ');
}

export const outlinesOf = ({ operators }) =>
  Object.fromEntries(operators.map((operator) => [operator.name, outlineOf(operator)]));

/** From `{ Name: [body, expected] }`, one of the two. */
export const column = (table, index) =>
  Object.fromEntries(Object.entries(table).map(([name, row]) => [name, row[index]]));
