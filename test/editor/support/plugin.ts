// A one-operator ONNX Runtime plugin that counts how often it has been run.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compileLibrary } from '../../support/compile';
import { scratchFolder } from '../../support/scratch';

export const crash = 'fputs("about to crash\\n", stderr); raise(SIGSEGV);';
export const hang = 'for (;;) pause();';

/** `onRegister` is C code to run first. Other options go to `compileLibrary`. */
export async function buildPlugin({
  operator = 'Plain',
  entry = 'RegisterCustomOps',
  onRegister = '',
  ...options
} = {}) {
  const tally = path.join(scratchFolder({ runs: '' }), 'runs');
  const source = `
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <unistd.h>
    #include "ort_abi.h"

    __attribute__((constructor)) static void count_run(void) {
      FILE *tally = fopen(${JSON.stringify(tally)}, "a");
      fputc('x', tally);
      fclose(tally);
    }

    static const char *operator_name = ${JSON.stringify(operator)};
    static const char *name(const OrtCustomOp *op) { return operator_name; }
    static const char *provider(const OrtCustomOp *op) { return NULL; }
    static size_t one(const OrtCustomOp *op) { return 1; }
    static int type(const OrtCustomOp *op, size_t index) { return ELEMENT_FLOAT; }
    static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return NULL; }
    static void compute(void *kernel, OrtKernelContext *context) {}
    static void destroy(void *kernel) {}
    static int arity(const OrtCustomOp *op, size_t index) { return ARGUMENT_REQUIRED; }
    static const OrtCustomOp op = {1, create, name, provider, type, one, type, one, compute, destroy, arity, arity};

    OrtStatus *${entry}(OrtSessionOptions *options, const OrtApiBase *base) {
      ${onRegister}
      const OrtApi *api = base->GetApi(1);
      OrtCustomOpDomain *domain;
      api->CreateCustomOpDomain("test", &domain);
      api->CustomOpDomain_Add(domain, &op);
      return api->AddCustomOpDomain(options, domain);
    }`;
  return { path: await compileLibrary(source, options), tally };
}

export const runsOf = ({ tally }) => readFileSync(tally).length;
