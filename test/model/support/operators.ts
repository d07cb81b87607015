// Compiles a library from descriptions of its operators.
import { compileLibrary } from '../../support/compile';
import { splitName, typeCode } from './encode';

/** `float` is required, `float?` optional, `float...` variadic, and `float...2` at least two. */
function sideText(list, isMixed) {
  const types = list.map((text) => typeCode(/^\w+/.exec(text)[0]));
  const arities = list.map((text) => (text.includes('...') ? 2 : Number(text.endsWith('?'))));
  const minimum = /\.\.\.(\d)/.exec(list.at(-1))?.[1] ?? 1;
  return `{${list.length}, {${types}}, {${arities}}, ${minimum}, ${Number(!isMixed)}}`;
}

function operatorText([qualified, inputs = ['float'], outputs = ['float'], more = {}]) {
  const { name, domain } = splitName(qualified);
  const { provider = 'CPUExecutionProvider', start = 1, end = 2 ** 31 - 1, isMixed } = more;
  return `{{0}, "${domain}", "${name}", "${provider}", ${start}, ${end}, ${sideText(inputs, isMixed)}, ${sideText(outputs, isMixed)}}`;
}

const accessors = (side) => `
static size_t ${side}_count(const OrtCustomOp *op) { return SELF->${side}.count; }
static int ${side}_type(const OrtCustomOp *op, size_t i) { return SELF->${side}.types[i]; }
static int ${side}_arity(const OrtCustomOp *op, size_t i) { return SELF->${side}.arities[i]; }
static int ${side}_minimum(const OrtCustomOp *op) { return SELF->${side}.minimum; }
static int ${side}_alike(const OrtCustomOp *op) { return SELF->${side}.alike; }`;

/**
 * Each operator is `[domain::Name, inputs, outputs, { provider, start, end, isMixed }]`, with those of one
 * domain together. They declare API 17, the first with opset ranges, where the runtime has it.
 */
export function libraryOf(operators, options = {}) {
  const source = `
#include <string.h>
#include "ort_abi.h"
typedef struct { size_t count; int types[4], arities[4], minimum, alike; } Side;
typedef struct { OrtCustomOp base; const char *domain, *name, *provider; int start, end; Side in, out; } Op;
#define SELF ((const Op *)op)
static Op ops[] = {${operators.map(operatorText).join(',\n')}};
static const char *name(const OrtCustomOp *op) { return SELF->name; }
static const char *provider(const OrtCustomOp *op) { return SELF->provider; }
static int start(const OrtCustomOp *op) { return SELF->start; }
static int end(const OrtCustomOp *op) { return SELF->end; }
static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return ops; }
static void compute(void *kernel, OrtKernelContext *context) {}
static void destroy(void *kernel) {}
static int memory(const OrtCustomOp *op, size_t i) { return 0; }
${accessors('in')}
${accessors('out')}
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  const OrtApi *api = base->GetApi(16);
  uint32_t version = strncmp(base->GetVersionString(), "1.16.", 5) ? 17 : 16;
  OrtCustomOpDomain *domain;
  for (Op *op = ops; op < ops + ${operators.length}; op++) {
    op->base = (OrtCustomOp){version, create, name, provider, in_type, in_count, out_type, out_count,
      compute, destroy, in_arity, out_arity, memory, in_minimum, in_alike, out_minimum, out_alike,
      .GetStartVersion = start, .GetEndVersion = end};
    if (op == ops || strcmp(op->domain, op[-1].domain)) {
      api->CreateCustomOpDomain(op->domain, &domain);
      api->AddCustomOpDomain(options, domain);
    }
    api->CustomOpDomain_Add(domain, &op->base);
  }
  return NULL;
}`;
  return compileLibrary(source, options);
}
