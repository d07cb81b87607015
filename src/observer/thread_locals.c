/* thread_local objects that have destructors. Such an object often points to its owner, and if
 * another thread frees the owner first, the destructor writes to freed memory without a sound.
 * So the pointers in each new object are watched. A small block that another thread frees is held
 * back from the allocator, and then any change to it is the destructor's. */
#include "thread_locals.h"

#include <gnu/libc-version.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "heap.h"
#include "journal.h"
#include "lock.h"
#include "logger_data.h"
#include "memory.h"
#include "modules.h"
#include "stack.h"
#include "symbols.h"

enum { WATCHED_WORDS = 8, LARGEST_HELD = 4096, WATCH_LISTS = 16384, BLOCK_ALIGNMENT = 16 };

typedef struct Watch {
  struct Watch *next, **link;
  void *block;      /* NULL when the word is not watched */
  size_t held_size; /* 0 until the program frees the block */
  pthread_t thread;
} Watch;

typedef struct {
  void (*destructor)(void *);
  void *object, *identity;
  Watch watches[WATCHED_WORDS];
} Local;

/* By the hash of their blocks. Most lists are empty, which lets nearly every free pass with one load. */
static Watch *watch_lists[WATCH_LISTS];
static Lock locals_lock;

static Watch **list_of(const void *block) {
  return &watch_lists[((uintptr_t)block * 0x9e3779b97f4a7c15 >> 32) % WATCH_LISTS];
}

static void watch_block(Watch *watch, void *block) {
  Watch **list = list_of(block);
  *watch = (Watch){.next = *list, .link = list, .block = block, .thread = pthread_self()};
  if (*list) (*list)->link = &watch->next;
  *list = watch;
}

static void stop_watching(Watch *watch) {
  if (!watch->block) return;
  *watch->link = watch->next;
  if (watch->next) watch->next->link = watch->link;
  *watch = (Watch){0};
}

/* One watch takes the block, and the others let go of it. */
__attribute__((noinline)) static bool hold_back(void *block) {
  bool is_held = false;
  lock(&locals_lock);
  for (Watch *watch = *list_of(block), *next; watch; watch = next) {
    next = watch->next;
    if (watch->block != block) continue;
    size_t size = malloc_usable_size(block);
    /* A block that the object's own thread frees was the object's. */
    if (is_held || watch->held_size || size > LARGEST_HELD || watch->thread == pthread_self()) {
      stop_watching(watch);
      continue;
    }
    watch->held_size = size;
    is_held = true;
  }
  unlock(&locals_lock);
  return is_held;
}

static bool was_called;

INTERPOSED void free(void *block) {
  if (!block && !was_called) was_called = true;
  if (is_watching_heap) forget_block(block);
  note_free(block);
  if (block && *list_of(block) && hold_back(block)) return;
  NEXT(free)(block);
}

bool can_watch_frees(void) {
  /* The program's own free, or one that was preloaded earlier, is called in place of ours. */
  void (*volatile programs_free)(void *) = free;
  programs_free(NULL);
  /* Another allocator may not know a block's size, and a sanitizer wants to see every free. */
  return was_called && module_at((void *)NEXT(free)) == module_at((void *)gnu_get_libc_version);
}

static void start_watching(Local *local) {
  static bool has_told;
  void *words[WATCHED_WORDS] = {0};
  if (can_watch_frees()) read_safely(words, local->object, sizeof words);
  else if (!__atomic_exchange_n(&has_told, true, __ATOMIC_RELAXED)) record_gap("other-allocator");

  lock(&locals_lock);
  for (int index = 0; index < WATCHED_WORDS; index++) {
    if (words[index] && (uintptr_t)words[index] % BLOCK_ALIGNMENT == 0) {
      watch_block(&local->watches[index], words[index]);
    }
  }
  unlock(&locals_lock);
}

static void end_watching(Local *local) {
  lock(&locals_lock);
  for (Watch *watch = local->watches; watch < local->watches + WATCHED_WORDS; watch++) {
    if (watch->held_size) NEXT(free)(watch->block);
    stop_watching(watch);
  }
  unlock(&locals_lock);
}

/* A hash of a held block's bytes, or 0 if none is held. */
static uint64_t fingerprint(const Watch *watch) {
  if (!__atomic_load_n(&watch->held_size, __ATOMIC_RELAXED)) return 0;
  lock(&locals_lock);
  uint64_t hash = watch->held_size;
  for (size_t at = 0; at < watch->held_size; at++) {
    hash = hash * 1099511628211 + ((unsigned char *)watch->block)[at];
  }
  unlock(&locals_lock);
  return hash;
}

static void destroy(void *data) {
  Local *local = data;
  uint64_t before[WATCHED_WORDS];
  for (int index = 0; index < WATCHED_WORDS; index++) before[index] = fingerprint(&local->watches[index]);

  record("local-destroying", local->identity);
  local->destructor(local->object);

  for (int index = 0; index < WATCHED_WORDS; index++) {
    if (before[index] && before[index] != fingerprint(&local->watches[index])) {
      record("local-wrote-freed", local->identity);
    }
  }
  record("local-destroyed", local->identity);
  end_watching(local);
  return_memory(local, sizeof *local);
}

/* The compiler calls this just after constructing the object. It keeps `library` mapped. */
INTERPOSED int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  Local *local = take_memory(sizeof *local);
  if (!local) return NEXT(__cxa_thread_atexit_impl)(destructor, object, library);
  *local = (Local){.destructor = destructor, .object = object};
  local->identity = (void *)new_identity();
  record_hold("thread-local", local->identity, library);
  start_watching(local);
  return NEXT(__cxa_thread_atexit_impl)(destroy, local, library);
}
