/* Puts recording functions into a table of ONNX Runtime's functions. */
#pragma once
#include "modules.h"

typedef struct {
  const char *name;
  int slot;
  int since; /* the minor release that added it */
  void *recorder; /* NULL for a function that the observer only calls */
  void **original;
} RuntimeCall;

/* Names the runtime whose tables are patched from now on. */
void prepare_patching(const Module *module, int minor_release);

/* Replaces the entries that exist in the watched release. */
void patch_table(void **table, const RuntimeCall *calls);

/* Replaces a function of another library, for the runtime's calls alone. */
void patch_import(const char *name, void *recorder, void **original);
