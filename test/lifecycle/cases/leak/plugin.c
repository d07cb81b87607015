// Default: every session loses LEAK bytes. -DCACHE: the same growth, but still reachable.
// -DFIXED: one table at load that is never freed: constant while loaded, a leak per cycle under "./host reload".
// -DFIXED -DTIDY frees that table too.
#include <stdlib.h>
#ifndef LEAK
#define LEAK 4096
#endif
static void *table, *scratch;
__attribute__((constructor)) static void start(void) { table = calloc(1, 65536); }
#ifdef TIDY
__attribute__((destructor)) static void stop(void) { free(table); }
#endif
static void new_scratch(void) {
  void **block = calloc(1, LEAK); // BUG
#ifdef CACHE
  *block = scratch;
#endif
  scratch = block;
}
#define ON_CREATE new_scratch
#ifdef FIXED
#define ON_DESTROY() free(scratch)
#endif
#include "op.h"
