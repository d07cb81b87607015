// Plugins that are made to be measured.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { compileShared } from '../compile.mjs';
import { workFolder } from './measure.mjs';

export function library(name, source) {
  const file = path.join(workFolder, `${name}.c`);
  writeFileSync(file, source);
  return compileShared(file, path.join(workFolder, `lib${name}.so`));
}

export const manyOperators = (count, type = 'ELEMENT_FLOAT') => `
#include <stdio.h>
#include "ort_abi.h"
static struct Named { OrtCustomOp base; char name[16]; } operators[${count}];
static const char *name(const OrtCustomOp *op) { return ((const struct Named *)op)->name; }
static const char *provider(const OrtCustomOp *op) { return NULL; }
static size_t two(const OrtCustomOp *op) { return 2; }
static int type(const OrtCustomOp *op, size_t index) { return ${type}; }
static int arity(const OrtCustomOp *op, size_t index) { return ARGUMENT_REQUIRED; }
static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return NULL; }
static void compute(void *kernel, OrtKernelContext *context) {}
static void destroy(void *kernel) {}
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  const OrtApi *api = base->GetApi(1);
  OrtCustomOpDomain *domain;
  api->CreateCustomOpDomain("many", &domain);
  for (int i = 0; i < ${count}; i++) {
    operators[i].base = (OrtCustomOp){.version = 1, .GetName = name, .GetInputType = type,
      .GetInputTypeCount = two, .GetOutputType = type, .GetOutputTypeCount = two,
      .GetExecutionProviderType = provider, .GetInputCharacteristic = arity,
      .GetOutputCharacteristic = arity, .CreateKernel = create, .KernelCompute = compute,
      .KernelDestroy = destroy};
    sprintf(operators[i].name, "Op%d", i);
    api->CustomOpDomain_Add(domain, &operators[i].base);
  }
  return api->AddCustomOpDomain(options, domain);
}`;
