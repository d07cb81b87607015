/* A tool that needs inference only when it is given a model. Built with -DFAULTY it links the
 * runtime, whose load-time allocations show in every leak report. Otherwise it loads it on demand.
 * Usage: idle_host [MODEL] */
#include <dlfcn.h>
#include <stdio.h>

#include "ort_abi.h"

static const OrtApiBase *find_runtime(void) {
#ifdef FAULTY
  return OrtGetApiBase();
#else
  void *runtime = dlopen("libonnxruntime.so.1", RTLD_NOW);
  const OrtApiBase *(*get_base)(void) = runtime ? dlsym(runtime, "OrtGetApiBase") : NULL;
  return get_base ? get_base() : NULL;
#endif
}

int main(int count, char **arguments) {
  if (count < 2) {
    puts("nothing to infer");
    return 0;
  }
  const OrtApiBase *base = find_runtime();
  if (!base) return 2;
  printf("would run %s with ONNX Runtime %s\n", arguments[1], base->GetVersionString());
  return 0;
}
