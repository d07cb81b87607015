// Small plugins, each put together from a fragment that holds what a test is about.
import { compileLibrary } from './compile';

export const ortPrelude = `
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "ort_abi.h"

/* An operator that declares a later version has more members than ort_abi.h. */
typedef struct { OrtCustomOp base; void *later_members[8]; const char *name; } Named;
static const char *name_of(const OrtCustomOp *op) { return ((const Named *)op)->name; }
static const char *no_provider(const OrtCustomOp *op) { return NULL; }
static size_t one(const OrtCustomOp *op) { return 1; }
static int is_float(const OrtCustomOp *op, size_t index) { return ELEMENT_FLOAT; }

static int is_required(const OrtCustomOp *op, size_t index) { return ARGUMENT_REQUIRED; }
static void *keep_api(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return (void *)api; }
static void gives_empty(void *api, OrtKernelContext *context) {
  int64_t size = 0;
  OrtValue *output;
  ((const OrtApi *)api)->KernelContext_GetOutput(context, 0, &size, 1, &output);
}
static void frees_nothing(void *kernel) {}

static OrtCustomOp *fill(Named *op, const char *name) {
  memset(op, 0, sizeof *op);
  op->name = name;
  op->base.version = 1;
  op->base.GetName = name_of;
  op->base.GetExecutionProviderType = no_provider;
  op->base.GetInputTypeCount = op->base.GetOutputTypeCount = one;
  op->base.GetInputType = op->base.GetOutputType = is_float;
  op->base.GetInputCharacteristic = op->base.GetOutputCharacteristic = is_required;
  op->base.CreateKernel = keep_api;
  op->base.KernelCompute = gives_empty;
  op->base.KernelDestroy = frees_nothing;
  return &op->base;
}
static OrtCustomOp *new_op(const char *name) { return fill((Named *)malloc(sizeof(Named)), name); }
`;

/**
 * An ONNX Runtime library whose entry point runs `body` with `api`, `options` and `domain` (named
 * "test") in scope, and then adds the domain. `ADD(op)` adds an operator, and `new_op(name)` makes one.
 */
export function ortSource(
  body = 'ADD(new_op("Only"));',
  { above = '', entry = 'RegisterCustomOps', language = 'c' } = {},
) {
  return `${ortPrelude}
#define ADD(op) api->CustomOpDomain_Add(domain, op)
${above}
${language === 'cc' ? 'extern "C"' : ''}
OrtStatus *${entry}(OrtSessionOptions *options, const OrtApiBase *base) {
  const OrtApi *api = base->GetApi(ORT_API_VERSION);
  OrtCustomOpDomain *domain;
  api->CreateCustomOpDomain("test", &domain);
  ${body}
  return api->AddCustomOpDomain(options, domain);
}`;
}

export const ortPlugin = (body = undefined, options = {}) =>
  compileLibrary(ortSource(body, options), options);

/** An MXNet library whose `initialize` runs `body` with `registry` and `host` in scope. */
export function mxnetPlugin(body, { abi = 11, above = '', ...options } = {}) {
  const source = `
#define MXNET_ABI_VERSION ${abi}
#include <cstdio>
#include <cstdlib>
#include <unistd.h>
#include "mxnet_abi.h"
using namespace extension;
static void kernel() {}
static const PerDevice none{}, cpu{{"cpu"}, {kernel}};
static void add(const char *name, Parser parse) {
  registry.operators.push_back({name, parse, cpu, none, none, kernel, kernel, false});
}
static bool unary(const Attributes &, int *inputs, int *outputs) { return *inputs = *outputs = 1; }
${above}
extern "C" int initialize(int host) {
  ${body}
  return true;
}`;
  return compileLibrary(source, { ...options, language: 'cc' });
}
