/* Threads, and the keys whose destructors run when a thread ends. */
#include "threads.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

#include "lock.h"
#include "memory.h"
#include "stack.h"
#include "symbols.h"

typedef void Destructor(void *);

/* The system has no more keys than this. */
static struct {
  Destructor *destructor;
  int workers, others;
} keys[PTHREAD_KEYS_MAX];

/* The main thread stays OTHER: exit runs no key destructors. */
static __thread enum { OTHER, WORKER, ENDED } role;

static pthread_key_t ending_key;
static bool has_ending_key;
static Lock keys_lock;

static void count_holder(pthread_key_t key, int change) {
  if (role == ENDED) return;
  __atomic_add_fetch(role == WORKER ? &keys[key].workers : &keys[key].others, change, __ATOMIC_RELAXED);
}

static void thread_ends(void *identity) {
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
    if (keys[key].destructor && NEXT(pthread_getspecific)(key)) count_holder(key, -1);
  }
  role = ENDED;
  record("thread-end", identity);
}

/* Made before any other key, so that its destructor runs while the others still have their values. */
static void prepare_ending_key(void) {
  lock(&keys_lock);
  if (!has_ending_key) has_ending_key = NEXT(pthread_key_create)(&ending_key, thread_ends) == 0;
  unlock(&keys_lock);
  if (!has_ending_key) record_gap("memory");
}

typedef struct {
  void *(*routine)(void *);
  void *argument, *identity;
} Start;

static void *begin_thread(void *data) {
  Start start = *(Start *)data;
  return_memory(data, sizeof start);
  role = WORKER;
  NEXT(pthread_setspecific)(ending_key, start.identity);
  return start.routine(start.argument);
}

/* Whether a std::thread's state is that of a plain function with no arguments, by its type's name. */
static bool holds_only_function(uintptr_t virtual_table) {
  static const char wanted[] = "NSt6thread11_State_implINS_8_InvokerISt5tupleIJPFvvEEEEEE";
  const void *const *type, *name;
  char text[sizeof wanted];
  return read_safely(&type, (const void *const *)virtual_table - 1, sizeof type) &&
         read_safely(&name, type + 1, sizeof name) && read_safely(text, name, sizeof text) &&
         strncmp(text, wanted, sizeof wanted) == 0;
}

static void record_thread(const Start *start) {
  /* A std::thread starts in the standard library. Its argument has a virtual table from the library
   * that made it. Many libraries share the table for a plain function, which then follows it. */
  uintptr_t targets[3] = {(uintptr_t)start->routine};
  const Module *module = module_at((const void *)start->routine);
  if (module && strstr(module->name, "libstdc++")) {
    read_safely(targets + 1, start->argument, 2 * sizeof *targets);
  }
  if (targets[2] && !holds_only_function(targets[1])) targets[2] = 0;

  Event event;
  event_begin(&event, "thread");
  event_address(&event, "subject", start->identity);
  event_numbers(&event, "targets", targets, sizeof targets / sizeof *targets);
  event_end_with_stack(&event);
}

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                              void *argument) {
  prepare_ending_key();
  Start *start = has_ending_key ? take_memory(sizeof *start) : NULL;
  if (!start) return NEXT(pthread_create)(thread, attributes, routine, argument);
  *start = (Start){routine, argument, (void *)new_identity()};
  record_thread(start);
  int error = NEXT(pthread_create)(thread, attributes, begin_thread, start);
  if (error) {
    record("thread-end", start->identity);
    return_memory(start, sizeof *start);
  }
  return error;
}

INTERPOSED int pthread_key_create(pthread_key_t *key, Destructor *destructor) {
  prepare_ending_key();
  int error = NEXT(pthread_key_create)(key, destructor);
  if (error) return error;
  keys[*key].destructor = destructor;
  keys[*key].workers = keys[*key].others = 0;
  if (destructor) record_hold("thread-key", (const void *)(uintptr_t)*key, (const void *)destructor);
  return 0;
}

INTERPOSED int pthread_key_delete(pthread_key_t key) {
  if (key < PTHREAD_KEYS_MAX) keys[key].destructor = NULL;
  return NEXT(pthread_key_delete)(key);
}

INTERPOSED int pthread_setspecific(pthread_key_t key, const void *value) {
  if (key < PTHREAD_KEYS_MAX && keys[key].destructor) {
    int change = (value != NULL) - (NEXT(pthread_getspecific)(key) != NULL);
    if (change) count_holder(key, change);
  }
  return NEXT(pthread_setspecific)(key, value);
}

void add_keys_in(Event *event, const Module *module) {
  /* Too large for a small thread stack, so it is shared under a lock. */
  static uintptr_t values[3 * PTHREAD_KEYS_MAX];
  size_t count = 0;
  lock(&keys_lock);
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
    if (!module_contains(module, (const void *)keys[key].destructor)) continue;
    values[count++] = key;
    values[count++] = keys[key].workers > 0 ? (uintptr_t)keys[key].workers : 0;
    values[count++] = keys[key].others > 0 ? (uintptr_t)keys[key].others : 0;
  }
  event_numbers(event, "keys", values, count);
  unlock(&keys_lock);
}

void forget_other_threads(void) {
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
    if (!keys[key].destructor) continue;
    keys[key].workers = keys[key].others = 0;
    if (NEXT(pthread_getspecific)(key)) count_holder(key, 1);
  }
}
