/* thread_local objects that have destructors. Such an object often points to its owner, and if
 * another thread frees the owner first, the destructor writes to freed memory without a sound.
 * So the pointers in each new object are watched, and a freed block is compared before and after. */
#include "thread_locals.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "journal.h"
#include "modules.h"
#include "room.h"
#include "stack.h"
#include "symbols.h"

enum { WATCHED_WORDS = 8, COMPARED_BYTES = 256, FILTER_SIZE = 4096, BLOCK_ALIGNMENT = 16 };

typedef struct {
  void *block;       /* NULL when the word is not watched */
  size_t freed_size; /* 0 while the block lives */
} Watch;

typedef struct Local {
  struct Local *next, **link;
  void (*destructor)(void *);
  void *object, *identity;
  pthread_t thread;
  Watch watches[WATCHED_WORDS];
} Local;

static Local *locals;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* How many watches hash to each entry, which lets nearly every free pass with one load. */
static unsigned filter[FILTER_SIZE];

static unsigned *filter_entry(const void *block) {
  return &filter[(uintptr_t)block / BLOCK_ALIGNMENT % FILTER_SIZE];
}

void lock_thread_locals(void) { pthread_mutex_lock(&mutex); }
void unlock_thread_locals(void) { pthread_mutex_unlock(&mutex); }

static void stop_watching(Watch *watch) {
  if (watch->block && !watch->freed_size) --*filter_entry(watch->block);
  *watch = (Watch){0};
}

__attribute__((noinline)) static void note_free(void *block) {
  lock_thread_locals();
  for (Local *local = locals; local; local = local->next) {
    for (Watch *watch = local->watches; watch < local->watches + WATCHED_WORDS; watch++) {
      if (watch->block != block) continue;
      bool is_first_free = !watch->freed_size;
      stop_watching(watch);
      /* A block that its own thread frees was the object's, and one freed again was reused. */
      if (is_first_free && local->thread != pthread_self()) *watch = (Watch){block, malloc_usable_size(block)};
    }
  }
  unlock_thread_locals();
}

INTERPOSED void free(void *block) {
  if (block && *filter_entry(block)) note_free(block);
  NEXT(free)(block);
}

static void start_watching(Local *local) {
  void *words[WATCHED_WORDS] = {0};
  /* Some allocators replace free and leave the question of a block's size to glibc. */
  bool can_measure = module_at((void *)NEXT(free)) == module_at((void *)malloc_usable_size);
  if (can_measure) read_safely(words, local->object, sizeof words);

  lock_thread_locals();
  for (int index = 0; index < WATCHED_WORDS; index++) {
    if (!words[index] || (uintptr_t)words[index] % BLOCK_ALIGNMENT) continue;
    local->watches[index].block = words[index];
    ++*filter_entry(words[index]);
  }
  local->next = locals;
  local->link = &locals;
  if (locals) locals->link = &local->next;
  locals = local;
  unlock_thread_locals();
}

static void end_watching(Local *local) {
  lock_thread_locals();
  for (int index = 0; index < WATCHED_WORDS; index++) stop_watching(&local->watches[index]);
  *local->link = local->next;
  if (local->next) local->next->link = local->link;
  unlock_thread_locals();
}

/* Copies the start of a block that is freed. False for any other. */
static bool copy_freed(const Watch *watch, char copy[COMPARED_BYTES]) {
  size_t size = watch->freed_size < COMPARED_BYTES ? watch->freed_size : COMPARED_BYTES;
  memset(copy, 0, COMPARED_BYTES);
  return size && read_safely(copy, watch->block, size);
}

static void destroy(void *data) {
  Local *local = data;
  char before[WATCHED_WORDS][COMPARED_BYTES], after[COMPARED_BYTES];
  bool dangles[WATCHED_WORDS], wrote = false;
  for (int index = 0; index < WATCHED_WORDS; index++) {
    const Watch *watch = &local->watches[index];
    dangles[index] = copy_freed(watch, before[index]) && ((void **)local->object)[index] == watch->block;
  }

  record("local-destroying", local->identity);
  local->destructor(local->object);

  for (int index = 0; index < WATCHED_WORDS; index++) {
    if (!dangles[index] || !copy_freed(&local->watches[index], after)) continue;
    wrote |= memcmp(before[index], after, COMPARED_BYTES) != 0;
  }
  if (wrote) record("local-wrote-freed", local->identity);
  record("local-destroyed", local->identity);
  end_watching(local);
  return_room(local, sizeof *local);
}

/* The compiler calls this just after constructing the object. It keeps `library` mapped. */
INTERPOSED int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  Local *local = take_room(sizeof *local);
  if (!local) return NEXT(__cxa_thread_atexit_impl)(destructor, object, library);
  *local = (Local){.destructor = destructor, .object = object, .thread = pthread_self()};
  local->identity = (void *)new_identity();
  record_hold("thread-local", local->identity, library);
  start_watching(local);
  return NEXT(__cxa_thread_atexit_impl)(destroy, local, library);
}
