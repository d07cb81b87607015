/* ONNX Runtime has one table of functions. Patching it in place catches every caller, however it
 * found the table, and leaves symbol lookup as it was. */
#include "runtime.h"

#include <string.h>

#include "journal.h"
#include "runtime_calls.h"
#include "runtime_throws.h"
#include "symbols.h"

typedef struct {
  void **(*get_api)(uint32_t version);
  const char *(*get_version)(void);
} ApiBase;

static const Module *runtime;

static int minor_number(const char *version) {
  const char *dot = strstr(version, ".");
  int number = 0;
  for (const char *digit = dot ? dot + 1 : ""; *digit >= '0' && *digit <= '9'; digit++) {
    number = number * 10 + (*digit - '0');
  }
  return number;
}

void watch_if_runtime(const Module *module) {
  const ApiBase *(*get_base)(void) = find_export(module->base, module->dynamic, "OrtGetApiBase");
  if (!get_base || module == runtime) return;

  /* The real function works before its library's constructors have run. An imitation may not. */
  const char *slash = strrchr(module->name, '/');
  if (!strstr(slash ? slash : module->name, "onnxruntime")) {
    record_gap("embedded-runtime");
    return;
  }
  if (runtime) {
    record_gap("second-runtime");
    return;
  }

  const ApiBase *base = get_base();
  runtime = module;
  prepare_patching(module, minor_number(base->get_version()));
  patch_table(base->get_api(1), env_calls);
  patch_table(base->get_api(1), session_calls);
  patch_table(base->get_api(1), provider_calls);
  watch_runtime_throws();

  Event event;
  event_begin(&event, "runtime");
  event_number(&event, "subject", (int64_t)module->start);
  event_text(&event, "version", base->get_version());
  event_end(&event);
}

void forget_runtime_in(const Module *module) {
  if (module == runtime) runtime = NULL;
}
