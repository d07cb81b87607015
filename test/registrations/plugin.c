/* Registers the operators that are described in the file beside it, whose name is its own and ".txt". */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ort_abi.h"

enum { MOST_ARGUMENTS = 4 };

typedef struct {
  int count, minimum, is_alike;
  int types[MOST_ARGUMENTS], arities[MOST_ARGUMENTS], memory[MOST_ARGUMENTS];
} Side;

/* GetMayInplace and GetAliasMap, each with the function that frees its answer. */
typedef struct {
  size_t (*get)(int **inputs, int **outputs);
  void (*release)(int *inputs, int *outputs);
} Pairs;

typedef struct {
  OrtCustomOp base;
  Pairs in_place, aliases;
  char domain[32], name[32], provider[32];
  int start, end;
  Side in, out;
} Op;

static const Op *self(const OrtCustomOp *op) { return (const Op *)op; }
static const char *name(const OrtCustomOp *op) { return self(op)->name; }
static const char *provider(const OrtCustomOp *op) { return self(op)->provider; }
static int start(const OrtCustomOp *op) { return self(op)->start; }
static int end(const OrtCustomOp *op) { return self(op)->end; }
static size_t in_count(const OrtCustomOp *op) { return self(op)->in.count; }
static int in_type(const OrtCustomOp *op, size_t i) { return self(op)->in.types[i]; }
static int in_arity(const OrtCustomOp *op, size_t i) { return self(op)->in.arities[i]; }
static int in_memory(const OrtCustomOp *op, size_t i) { return self(op)->in.memory[i]; }
static int in_minimum(const OrtCustomOp *op) { return self(op)->in.minimum; }
static int in_alike(const OrtCustomOp *op) { return self(op)->in.is_alike; }
static size_t out_count(const OrtCustomOp *op) { return self(op)->out.count; }
static int out_type(const OrtCustomOp *op, size_t i) { return self(op)->out.types[i]; }
static int out_arity(const OrtCustomOp *op, size_t i) { return self(op)->out.arities[i]; }
static int out_minimum(const OrtCustomOp *op) { return self(op)->out.minimum; }
static int out_alike(const OrtCustomOp *op) { return self(op)->out.is_alike; }
static OrtStatus *infer(const OrtCustomOp *op, void *context) { return NULL; }

static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) {
  return (void *)api;
}
static OrtStatus *create_v2(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info,
                            void **kernel) {
  *kernel = (void *)api;
  return NULL;
}
static OrtStatus *compute_v2(void *kernel, OrtKernelContext *context) {
  return ((const OrtApi *)kernel)->CreateStatus(ORT_FAIL, "this kernel takes no input");
}
static void compute(void *kernel, OrtKernelContext *context) {}
static void destroy(void *kernel) {}

static size_t first_with_first(int **inputs, int **outputs) {
  static int first;
  *inputs = *outputs = &first;
  return 1;
}
static void keep_pairs(int *inputs, int *outputs) {}

static void read_side(FILE *file, Side *side) {
  fscanf(file, "%d %d %d", &side->count, &side->minimum, &side->is_alike);
  for (int i = 0; i < side->count; i++)
    fscanf(file, "%d %d %d", &side->types[i], &side->arities[i], &side->memory[i]);
}

static Op *read_operator(FILE *file) {
  Op op = {
      {0,          create,    name,        provider,  in_type,   in_count,   out_type, out_count,
       compute,    destroy,   in_arity,    out_arity, in_memory, in_minimum, in_alike, out_minimum,
       out_alike,  create_v2, compute_v2,  infer,     start,     end},
      {first_with_first, keep_pairs},
      {first_with_first, keep_pairs},
  };
  if (fscanf(file, "%31s %31s %31s", op.domain, op.name, op.provider) != 3) return NULL;
  fscanf(file, "%u %d %d", &op.base.version, &op.start, &op.end);
  read_side(file, &op.in);
  read_side(file, &op.out);
  /* Then words to overwrite, up to a zero offset. */
  for (size_t offset, value; fscanf(file, "%zu", &offset) == 1 && offset;) {
    fscanf(file, "%zu", &value);
    memcpy((char *)&op + offset, &value, sizeof value);
  }
  return memcpy(malloc(sizeof op), &op, sizeof op);
}

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  const OrtApi *api = base->GetApi(14);
  Dl_info library;
  char path[4096];
  dladdr((void *)read_operator, &library);
  snprintf(path, sizeof path, "%s.txt", library.dli_fname);
  FILE *file = fopen(path, "r");
  OrtCustomOpDomain *domain;
  for (Op *op, *last = NULL; (op = read_operator(file)); last = op) {
    if (!last || strcmp(op->domain, last->domain)) {
      api->CreateCustomOpDomain(op->domain, &domain);
      api->AddCustomOpDomain(options, domain);
    }
    api->CustomOpDomain_Add(domain, &op->base);
  }
  fclose(file);
  return NULL;
}
