/* Any call that writes to the default logger throws while there is no Env. Which calls do so changes
 * with the release, the provider and the arguments, and some are not in the runtime's table. So the
 * throw itself is watched, which costs nothing until there is one. */
#include "runtime_throws.h"

#include <string.h>

#include "api_table.h"
#include "journal.h"

/* std::type_info and std::exception, in the Itanium C++ ABI. */
typedef struct {
  const void *methods;
  const char *name;
} Type;

typedef struct Exception {
  const struct {
    void *destructors[2];
    const char *(*what)(const struct Exception *);
  } *methods;
} Exception;

static void (*real_throw)(const Exception *, const Type *, void *);

static void throw(const Exception *exception, const Type *type, void *destructor) {
  if (strcmp(type->name, "N11onnxruntime20OnnxRuntimeExceptionE") == 0 &&
      strstr(exception->methods->what(exception), "Attempt to use DefaultLogger")) {
    record("no-logger", NULL);
  }
  real_throw(exception, type, destructor);
}

void watch_runtime_throws(void) { patch_import("__cxa_throw", throw, (void **)&real_throw); }
