/* Puts a margin after each block that a plugin allocates, and looks at it when the plugin frees the
 * block. The blocks stay the allocator's own, so any other code may free them too. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "guard.h"

enum { MOST_BLOCKS = 4096, SLOTS = 4 * MOST_BLOCKS, PROBES = 8, MOST_STACKS = 256 };
enum { LEAST_MARGIN = 64, MOST_MARGIN = 4096, FILL = 0xfd };

typedef struct {
  unsigned char *data;
  /* `usable` tells it from a later block at the same address, if it was freed unseen. */
  size_t size, usable;
  uintptr_t caller;
  const Stack *stack;
} Block;

static Block blocks[SLOTS];
static Stack stacks[MOST_STACKS];
static int block_count, stack_count;
static bool is_unwinding, was_recorded;

extern void *cxx_new(size_t) __asm__("_Znwm") __attribute__((weak));
extern void cxx_delete(void *) __asm__("_ZdlPv") __attribute__((weak));
extern void cxx_sized_delete(void *, size_t) __asm__("_ZdlPvm") __attribute__((weak));
extern void cxx_array_delete(void *) __asm__("_ZdaPv") __attribute__((weak));
extern void cxx_sized_array_delete(void *, size_t) __asm__("_ZdaPvm") __attribute__((weak));
extern void *cxx_array_new(size_t) __asm__("_Znam") __attribute__((weak));
extern size_t __sanitizer_get_allocated_size(const void *) __attribute__((weak));

/* Room for floats, where only their count was given as the size. */
static size_t margin_of(size_t size) { return size < MOST_MARGIN / 4 ? LEAST_MARGIN + 3 * size : MOST_MARGIN; }

static size_t padded(size_t size) {
  bool has_room = __atomic_load_n(&block_count, __ATOMIC_RELAXED) < MOST_BLOCKS;
  return has_room && size < PTRDIFF_MAX ? size + margin_of(size) : size;
}

static Block *slot_of(const void *data, int probe) {
  return &blocks[(((uintptr_t)data * 0x9e3779b97f4a7c15 >> 32) + probe) % SLOTS];
}

/* Stops watching a block. The result has no data if it was not watched. */
static Block forget(void *data) {
  for (int probe = 0; data && probe < PROBES; probe++) {
    Block *slot = slot_of(data, probe);
    if (__atomic_load_n(&slot->data, __ATOMIC_ACQUIRE) != data) continue;
    Block block = *slot;
    __atomic_store_n(&slot->data, NULL, __ATOMIC_RELEASE);
    __atomic_sub_fetch(&block_count, 1, __ATOMIC_RELAXED);
    return block;
  }
  return (Block){0};
}

static const Stack *stack_here(void) {
  int index = is_unwinding ? __atomic_fetch_add(&stack_count, 1, __ATOMIC_RELAXED) : MOST_STACKS;
  if (index >= MOST_STACKS) {
    is_unwinding = false;
    return NULL;
  }
  capture_stack(&stacks[index]);
  return &stacks[index];
}

static void *watch(unsigned char *data, size_t size, size_t allocated, void *caller) {
  forget(data);
  for (int probe = 0; data && allocated > size && probe < PROBES; probe++) {
    Block *slot = slot_of(data, probe);
    unsigned char *none = NULL;
    if (!__atomic_compare_exchange_n(&slot->data, &none, data, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) continue;
    __atomic_add_fetch(&block_count, 1, __ATOMIC_RELAXED);
    memset(data + size, FILL, margin_of(size));
    slot->size = size;
    slot->usable = malloc_usable_size(data);
    slot->caller = (uintptr_t)caller - 1;
    slot->stack = stack_here();
    break;
  }
  return data;
}

static void record_overrun(const Block *block, size_t offset) {
  if (__atomic_exchange_n(&was_recorded, true, __ATOMIC_RELAXED)) return;
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  Text *text = begin_record("{\"type\":\"run-seen\",\"sighting\":{\"kind\":\"overrun\",\"size\":");
  add_number(text, (int64_t)block->size);
  add_text(text, ",\"offset\":");
  add_number(text, (int64_t)offset);
  add_text(text, ",\"frames\":");
  add_frames(text, block->stack ? block->stack : &(Stack){.depth = 1, .frames = {block->caller}});
  add_text(text, "}}");
  end_record(text);
  sigprocmask(SIG_SETMASK, &before, NULL);
}

static void check(void *data) {
  Block block = forget(data);
  if (!block.data || block.usable != malloc_usable_size(data)) return;
  const unsigned char *margin = block.data + block.size;
  if (margin[0] == FILL && memcmp(margin, margin + 1, margin_of(block.size) - 1) == 0) return;
  while (*margin == FILL) margin++;
  record_overrun(&block, (size_t)(margin - block.data));
}

static void *on_malloc(size_t size) {
  size_t allocated = padded(size);
  return watch(malloc(allocated), size, allocated, __builtin_return_address(0));
}

static void *on_calloc(size_t count, size_t each) {
  size_t size;
  if (__builtin_mul_overflow(count, each, &size)) return calloc(count, each);
  size_t allocated = padded(size);
  return watch(calloc(1, allocated), size, allocated, __builtin_return_address(0));
}

static void *on_realloc(void *data, size_t size) {
  check(data);
  size_t allocated = size ? padded(size) : 0;
  return watch(realloc(data, allocated), size, allocated, __builtin_return_address(0));
}

static void *on_new(size_t size) {
  size_t allocated = padded(size);
  return watch(cxx_new(allocated), size, allocated, __builtin_return_address(0));
}

static void on_free(void *data) {
  check(data);
  free(data);
}

static void on_delete(void *data) {
  check(data);
  cxx_delete(data);
}

/* Whoever asks may use all of it. */
static size_t on_usable_size(void *data) {
  forget(data);
  return malloc_usable_size(data);
}

static void on_others_free(void *data) {
  forget(data);
  free(data);
}

static void on_others_delete(void *data) {
  forget(data);
  cxx_delete(data);
}

static void *on_others_realloc(void *data, size_t size) {
  forget(data);
  return realloc(data, size);
}

static int watch_module(struct dl_phdr_info *module, size_t size, void *plugin) {
  /* The guard's own calls may go through the program's slots. */
  if (!module->dlpi_name[0] || is_guard(module->dlpi_addr)) return 0;
  bool is_plugin = strcmp(module->dlpi_name, plugin) == 0;
  void *deletion = is_plugin ? on_delete : on_others_delete;
  const Import releases[] = {
      {"free", free, is_plugin ? on_free : on_others_free},
      {"realloc", realloc, is_plugin ? on_realloc : on_others_realloc},
      {"malloc_usable_size", malloc_usable_size, on_usable_size},
      {"_ZdlPv", cxx_delete, deletion},
      {"_ZdlPvm", cxx_sized_delete, deletion},
      {"_ZdaPv", cxx_array_delete, deletion},
      {"_ZdaPvm", cxx_sized_array_delete, deletion},
      {0},
  };
  const Import allocations[] = {
      {"malloc", malloc, on_malloc},
      {"calloc", calloc, on_calloc},
      {"_Znwm", cxx_new, on_new},
      {"_Znam", cxx_array_new, on_new},
      {0},
  };
  redirect_imports(module, releases);
  if (is_plugin) redirect_imports(module, allocations);
  return 0;
}

/* A margin would hide a fault from a sanitizer, which tells more. */
EXPORTED void guard_watch_blocks(const char *plugin) {
  if (!__sanitizer_get_allocated_size) dl_iterate_phdr(watch_module, (void *)plugin);
}

/* Each stage tells of one overrun. Unwinding takes time, so otherwise only the caller is kept. */
EXPORTED void guard_begin_stage(int may_unwind) {
  is_unwinding = may_unwind;
  was_recorded = false;
}

/* What one operator leaves allocated is not the next one's. */
EXPORTED void guard_forget_blocks(void) {
  for (int index = 0; index < SLOTS; index++) forget(blocks[index].data);
  stack_count = 0;
}
