#include "heap.h"

#include <string.h>

#include "lock.h"
#include "memory.h"
#include "stack.h"
#include "symbols.h"

enum { ORIGIN_DEPTH = 24, MOST_ORIGINS = 4096, BLOCK_LISTS = 1 << 18, ORIGIN_LISTS = 1024, PAGE = 4096 };

/* probe/system/heap-origins.ts reads this. Every member is one word. */
typedef struct Origin {
  struct Origin *older;
  size_t held, depth;
  struct {
    const char *module;
    uintptr_t offset;
  } frames[ORIGIN_DEPTH]; /* the plugin's own, innermost first */
  struct Origin *next_in_list;
  uint64_t hash;
} Origin;

typedef struct Block {
  struct Block *next;
  const void *address;
  size_t size;
  Origin *origin;
} Block;

bool is_watching_heap;

static Lock heap_lock;
static Block **blocks;
static Origin **origins, *newest_origin;
static size_t origin_count;
static uintptr_t lowest_user = UINTPTR_MAX, highest_user;

void note_heap_user(Module *module) {
  module->is_heap_user = is_watching_heap;
  if (!is_watching_heap) return;
  if (module->start < lowest_user) lowest_user = module->start;
  if (module->end > highest_user) highest_user = module->end;
}

static const Module *user_at(uintptr_t address) {
  if (address < lowest_user || address >= highest_user) return NULL;
  const Module *module = module_at((const void *)address);
  return module && module->is_heap_user ? module : NULL;
}

/* A stack may end at any page. Those that a thread has once read stay mapped. */
static bool is_stack_page(uintptr_t page) {
  static __thread uintptr_t known[16];
  uintptr_t *entry = &known[page / PAGE % 16];
  char byte;
  if (*entry != page && read_safely(&byte, (const void *)page, 1)) *entry = page;
  return *entry == page;
}

/* Unwinding is slow, and most blocks are the runtime's. A plugin that calls leaves its address on the stack. */
static bool may_be_called_by_user(void) {
  uintptr_t top = (uintptr_t)__builtin_frame_address(0), next_page = (top / PAGE + 1) * PAGE;
  uintptr_t end = is_stack_page(next_page) ? top + PAGE : next_page;
  for (const uintptr_t *word = (const uintptr_t *)top; (uintptr_t)word < end; word++) {
    if (user_at(*word)) return true;
  }
  return false;
}

static void describe_caller(Origin *origin) {
  Stack stack;
  capture_heap_users_stack(&stack);
  origin->held = origin->depth = origin->hash = 0;
  for (size_t index = 0; index < stack.depth && origin->depth < ORIGIN_DEPTH; index++) {
    const Module *module = user_at(stack.frames[index]);
    if (!module) continue;
    uintptr_t offset = stack.frames[index] - module->base;
    origin->frames[origin->depth].module = module->name;
    origin->frames[origin->depth++].offset = offset;
    /* By its file, since a library that is loaded again is another Module. */
    origin->hash = ((origin->hash ^ module->file.st_ino) * 1099511628211 ^ offset) * 1099511628211;
  }
}

static Origin *kept_origin(const Origin *wanted) {
  Origin **list = &origins[(wanted->hash >> 20) % ORIGIN_LISTS];
  for (Origin *origin = *list; origin; origin = origin->next_in_list) {
    if (origin->hash == wanted->hash) return origin;
  }
  Origin *origin = origin_count < MOST_ORIGINS ? take_memory(sizeof *origin) : NULL;
  if (!origin) return NULL;
  memcpy(origin, wanted, sizeof *origin);
  origin->next_in_list = *list;
  origin->older = newest_origin;
  origin_count++;
  return *list = newest_origin = origin;
}

static Block **list_of(const void *address) {
  return &blocks[((uintptr_t)address * 0x9e3779b97f4a7c15 >> 32) % BLOCK_LISTS];
}

/* Apart from its caller, whose scan of the stack must not meet what this one left there. */
__attribute__((noinline)) static void keep_block(const void *address, size_t size) {
  Origin caller;
  describe_caller(&caller);
  if (caller.depth == 0) return;
  lock(&heap_lock);
  Origin *origin = kept_origin(&caller);
  Block *block = origin ? take_memory(sizeof *block) : NULL;
  if (block) {
    *block = (Block){.next = *list_of(address), .address = address, .size = size, .origin = origin};
    *list_of(address) = block;
    origin->held += size;
  }
  unlock(&heap_lock);
}

void note_block(const void *address, size_t size) {
  if (address && may_be_called_by_user()) keep_block(address, size);
}

void forget_block(const void *address) {
  if (!*list_of(address)) return;
  lock(&heap_lock);
  Block **link = list_of(address);
  while (*link && (*link)->address != address) link = &(*link)->next;
  Block *block = *link;
  if (block) {
    *link = block->next;
    block->origin->held -= block->size;
    return_memory(block, sizeof *block);
  }
  unlock(&heap_lock);
}

/* A sanitizer that is preloaded ahead of the observer takes the calls in heap_calls.c, and tells of them instead. */
static void ask_sanitizer(void) {
  for (const Module *module = newest_module; module; module = module->next) {
    int (*install)(void (*)(const void *, size_t), void (*)(const void *)) =
        find_export(module->base, module->dynamic, "__sanitizer_install_malloc_and_free_hooks");
    if (install && find_export(module->base, module->dynamic, "malloc")) install(note_block, forget_block);
  }
}

bool watch_heap(void) {
  blocks = take_memory(BLOCK_LISTS * sizeof *blocks);
  origins = take_memory(ORIGIN_LISTS * sizeof *origins);
  if (!blocks || !origins || !newest_module) return false;
  ask_sanitizer();
  __atomic_store_n(&is_watching_heap, true, __ATOMIC_RELEASE);
  return true;
}

INTERPOSED const Origin *opvet_newest_origin(void) { return newest_origin; }
