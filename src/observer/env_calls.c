/* Creating and releasing the Env, and giving it things to keep. */
#include <stdint.h>

#include "journal.h"
#include "logger_data.h"
#include "runtime_calls.h"
#include "thread_locals.h"

typedef struct {
  uint32_t version;
  int32_t level;
  const char *id;
  void *logger, *logger_data, *pools, *config;
} CreationOptions;

typedef struct Allocator {
  uint32_t version;
  void *allocate, *free;
  const void *(*memory_info)(const struct Allocator *);
} Allocator;

static struct {
  Status (*create)(int, const char *, void **);
  Status (*create_with_logger)(void *, void *, int, const char *, void **);
  Status (*create_with_pools)(int, const char *, void *, void **);
  Status (*create_with_both)(void *, void *, int, const char *, void *, void **);
  Status (*create_with_options)(const CreationOptions *, void **);
  void (*release)(void *);
  Status (*set_level)(void *, int);
  Status (*set_create_hook)(void *, void *);
  Status (*set_join_hook)(void *, void *);
  void (*release_pools)(void *);
  Status (*register_allocator)(void *, const Allocator *);
  Status (*create_allocator)(void *, void *, void *);
  Status (*create_allocator_for)(void *, void *, void *, void *, void *, void *, size_t);
  Status (*unregister_allocator)(void *, const void *);
  Status (*memory_name)(const void *, const char **);
  void (*list_pairs)(const void *, const char *const **, const char *const **, size_t *);
} real;

/* Only to know which create is the first. The ledger keeps the count that matters. */
static int references;

static void record_config(const void *config) {
  const char *const *keys, *const *values;
  size_t count = 0;
  real.list_pairs(config, &keys, &values, &count);
  for (size_t index = 0; index < count; index++) {
    Event event;
    event_begin(&event, "env-config");
    event_text(&event, "key", keys[index]);
    event_text(&event, "value", values[index]);
    event_end(&event);
  }
}

static Status created(Status status, void **env, CreationOptions asked) {
  if (status) return status;
  bool is_first = __atomic_fetch_add(&references, 1, __ATOMIC_RELAXED) == 0;
  if (is_first && asked.logger && can_watch_frees()) watch_logger_data(asked.logger_data);
  if (asked.config) record_config(asked.config);
  Event event;
  event_begin(&event, "env-create");
  event_address(&event, "subject", *env);
  event_number(&event, "level", asked.level);
  event_address(&event, "logger", asked.logger);
  event_address(&event, "loggerData", asked.logger_data);
  event_address(&event, "pools", asked.pools);
  event_end_with_stack(&event);
  return NULL;
}

static Status create(int level, const char *id, void **env) {
  return created(real.create(level, id, env), env, (CreationOptions){.level = level});
}

static Status create_with_logger(void *logger, void *data, int level, const char *id, void **env) {
  return created(real.create_with_logger(logger, data, level, id, env), env,
                 (CreationOptions){.level = level, .logger = logger, .logger_data = data});
}

static Status create_with_pools(int level, const char *id, void *pools, void **env) {
  return created(real.create_with_pools(level, id, pools, env), env,
                 (CreationOptions){.level = level, .pools = pools});
}

static Status create_with_both(void *logger, void *data, int level, const char *id, void *pools, void **env) {
  return created(real.create_with_both(logger, data, level, id, pools, env), env,
                 (CreationOptions){.level = level, .logger = logger, .logger_data = data, .pools = pools});
}

static Status create_with_options(const CreationOptions *options, void **env) {
  Status status = real.create_with_options(options, env);
  return status ? status : created(status, env, *options);
}

/* A release is recorded first, since it is where a broken program crashes. */
static void release(void *env) {
  if (!env) return;
  if (__atomic_sub_fetch(&references, 1, __ATOMIC_RELAXED) == 0) watch_logger_data(NULL);
  record("env-release", env);
  real.release(env);
  record("returned", NULL);
}

static Status set_level(void *env, int level) {
  record("env-use", env);
  record("env-level", (const void *)(intptr_t)level);
  return real.set_level(env, level);
}

static Status set_create_hook(void *pools, void *hook) {
  record_hold("create-hook", pools, hook);
  return real.set_create_hook(pools, hook);
}

static Status set_join_hook(void *pools, void *hook) {
  record_hold("join-hook", pools, hook);
  return real.set_join_hook(pools, hook);
}

static void release_pools(void *pools) {
  if (pools) record("release", pools);
  real.release_pools(pools);
}

/* The Env tells its allocators apart by the kind of memory that they serve. */
static void record_allocator(const void *memory_info, const void *target) {
  const char *name = "";
  real.memory_name(memory_info, &name);
  Event event;
  event_begin(&event, "env-allocator");
  event_text(&event, "memory", name);
  event_address(&event, "target", target);
  event_end_with_stack(&event);
}

static Status register_allocator(void *env, const Allocator *allocator) {
  record("env-use", env);
  Status status = real.register_allocator(env, allocator);
  if (!status) record_allocator(allocator->memory_info(allocator), allocator->allocate);
  return status;
}

static Status create_allocator(void *env, void *memory_info, void *arena) {
  record("env-use", env);
  return real.create_allocator(env, memory_info, arena);
}

static Status create_allocator_for(void *env, void *provider, void *memory_info, void *arena, void *keys,
                                   void *values, size_t pairs) {
  record("env-use", env);
  return real.create_allocator_for(env, provider, memory_info, arena, keys, values, pairs);
}

static Status unregister_allocator(void *env, const void *memory_info) {
  record("env-use", env);
  Status status = real.unregister_allocator(env, memory_info);
  if (!status) record_allocator(memory_info, NULL);
  return status;
}

const RuntimeCall env_calls[] = {
    {"CreateEnv", 3, 1, create, (void **)&real.create},
    {"CreateEnvWithCustomLogger", 4, 1, create_with_logger, (void **)&real.create_with_logger},
    {"MemoryInfoGetName", 71, 1, NULL, (void **)&real.memory_name},
    {"ReleaseEnv", 92, 1, release, (void **)&real.release},
    {"CreateEnvWithGlobalThreadPools", 119, 3, create_with_pools, (void **)&real.create_with_pools},
    {"ReleaseThreadingOptions", 122, 3, release_pools, (void **)&real.release_pools},
    {"CreateAndRegisterAllocator", 144, 5, create_allocator, (void **)&real.create_allocator},
    {"CreateEnvWithCustomLoggerAndGlobalThreadPools", 151, 6, create_with_both,
     (void **)&real.create_with_both},
    {"RegisterAllocator", 176, 9, register_allocator, (void **)&real.register_allocator},
    {"UnregisterAllocator", 177, 9, unregister_allocator, (void **)&real.unregister_allocator},
    {"SetGlobalCustomCreateThreadFn", 199, 10, set_create_hook, (void **)&real.set_create_hook},
    {"SetGlobalCustomJoinThreadFn", 201, 10, set_join_hook, (void **)&real.set_join_hook},
    {"UpdateEnvWithCustomLogLevel", 226, 14, set_level, (void **)&real.set_level},
    {"CreateAndRegisterAllocatorV2", 259, 16, create_allocator_for, (void **)&real.create_allocator_for},
    {"GetKeyValuePairs", 298, 22, NULL, (void **)&real.list_pairs},
    {"CreateEnvWithOptions", 406, 24, create_with_options, (void **)&real.create_with_options},
    {0},
};
