/* The functions of ONNX Runtime's API table that the observer records. */
#pragma once
#include <stddef.h>

typedef struct {
  const char *name;
  int slot;
  int since; /* the minor release that added it */
  void *recorder; /* NULL for a function that the observer only calls */
  void **original;
} RuntimeCall;

extern const RuntimeCall env_calls[], session_calls[], provider_calls[]; /* each ends with a NULL name */

/* Replaces the entries that exist in the watched release. */
void patch_table(void **table, const RuntimeCall *calls);

/* An OrtStatus pointer, which is NULL for success. */
typedef void *Status;
