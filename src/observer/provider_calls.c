/* Plugin execution providers, which belong to the Env from registration until they are unregistered. */
#include <stdint.h>
#include <stdlib.h>

#include "journal.h"
#include "runtime_calls.h"
#include "symbols.h"

static struct {
  Status (*register_library)(void *, const char *, const char *);
  Status (*unregister_library)(void *, const char *);
  Status (*get_devices)(void *, const uintptr_t **, size_t *);
  Status (*append)(void *, void *, const uintptr_t *, size_t, void *, void *, size_t);
} real;

/* Lists every device of the Env. Those that are new since the last list are the provider's. */
static void record_devices(const char *type, void *env, const char *name) {
  const uintptr_t *devices = NULL;
  size_t count = 0;
  if (env) real.get_devices(env, &devices, &count);
  Event event;
  event_begin(&event, type);
  event_text(&event, "name", name ? name : "");
  event_numbers(&event, "devices", devices, count);
  event_end_with_stack(&event);
}

static void statics_are_gone(int status, void *identity) { record("exit-mark-reached", identity); }

/* Exit callbacks and static destructors run newest first. So this one runs right after those of a
 * library that is loaded next. */
static void mark_exit_order(void) {
  void *identity = (void *)new_identity();
  NEXT(on_exit)(statics_are_gone, identity);
  record("exit-mark", identity);
}

static Status register_library(void *env, const char *name, const char *path) {
  record("env-use", env);
  mark_exit_order();
  record_devices("provider-registering", env, name);
  Status status = real.register_library(env, name, path);
  if (!status) record_devices("provider-registered", env, name);
  return status;
}

static Status unregister_library(void *env, const char *name) {
  record("env-use", env);
  record_devices("provider-unregistering", env, name);
  Status status = real.unregister_library(env, name);
  record("returned", NULL);
  return status;
}

static Status get_devices(void *env, const uintptr_t **devices, size_t *count) {
  record("env-use", env);
  return real.get_devices(env, devices, count);
}

static Status append(void *options, void *env, const uintptr_t *devices, size_t count, void *keys,
                     void *values, size_t pairs) {
  record("env-use", env);
  Status status = real.append(options, env, devices, count, keys, values, pairs);
  if (status) return status;
  Event event;
  event_begin(&event, "provider-chosen");
  event_address(&event, "subject", options);
  event_numbers(&event, "devices", devices, count);
  event_end_with_stack(&event);
  return NULL;
}

const RuntimeCall provider_calls[] = {
    {"RegisterExecutionProviderLibrary", 301, 22, register_library, (void **)&real.register_library},
    {"UnregisterExecutionProviderLibrary", 302, 22, unregister_library, (void **)&real.unregister_library},
    {"GetEpDevices", 303, 22, get_devices, (void **)&real.get_devices},
    {"SessionOptionsAppendExecutionProvider_V2", 304, 22, append, (void **)&real.append},
    {0},
};
