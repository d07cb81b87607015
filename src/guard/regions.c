/* Gives each tensor pages of its own, between fences that cannot be touched. A touch is journalled
 * and then allowed, so that one run shows every fault and still gives its result. */
#include <sys/mman.h>
#include <unistd.h>

#include "guard.h"

enum { MOST_REGIONS = 16384, LEAST_FENCE = 1 << 20, MOST_OPENED_PAGES = 4096 };

typedef struct {
  /* In this order: a fence, the pages that hold the data, and another fence. */
  uintptr_t low, start, data, end, high;
  int index, opened_pages;
  bool is_input, is_read_only, is_stale, pauses;
  /* By whether it was a write. */
  bool was_recorded[2];
} Region;

static Region regions[MOST_REGIONS];
static int region_count;

uintptr_t page_size(void) { return (uintptr_t)getpagesize(); }

static uintptr_t in_whole_pages(uintptr_t bytes) { return (bytes + page_size() - 1) & -page_size(); }

static Region *region_at(uintptr_t address) {
  for (int index = region_count - 1; index >= 0; index--)
    if (address >= regions[index].low && address < regions[index].high) return &regions[index];
  return NULL;
}

static void protect(const Region *region, int access) {
  mprotect((void *)region->start, region->end - region->start, access);
}

static int usual_access(const Region *region) { return region->is_read_only ? PROT_READ : PROT_READ | PROT_WRITE; }

/* The data has `before` or `after` bytes of room on its two sides: exactly that on the side that
 * `is_at_end` names, and at least that on the other. Returns NULL if there is no memory. */
EXPORTED void *guard_map(size_t bytes, size_t before, size_t after, int is_at_end, int is_input, int index) {
  uintptr_t size = in_whole_pages(before + bytes + after), fence = size > LEAST_FENCE ? size : LEAST_FENCE;
  if (region_count == MOST_REGIONS) return NULL;
  void *mapping = mmap(NULL, size + 2 * fence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return NULL;

  uintptr_t start = (uintptr_t)mapping + fence, end = start + size;
  Region *region = &regions[region_count++];
  *region = (Region){.low = start - fence, .start = start, .end = end, .high = end + fence, .index = index};
  region->data = is_at_end ? end - after - bytes : start + before;
  region->is_input = is_input;
  return mprotect((void *)start, size, PROT_READ | PROT_WRITE) == 0 ? (void *)region->data : NULL;
}

EXPORTED void guard_forbid_writes(uintptr_t data) {
  Region *region = region_at(data);
  region->is_read_only = true;
  protect(region, PROT_READ);
}

/* The next touch of the tensor lets the other run go. */
EXPORTED void guard_pause_at_touch(uintptr_t data) {
  Region *region = region_at(data);
  region->pauses = true;
  protect(region, PROT_NONE);
}

/* Frees the memory and keeps the addresses, to catch a kernel that holds on to a pointer. */
EXPORTED void guard_retire(uintptr_t data) {
  Region *region = region_at(data);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  mmap((void *)region->low, region->high - region->low, PROT_NONE, flags, -1, 0);
  region->is_stale = true;
}

EXPORTED void guard_unmap_all(void) {
  for (; region_count > 0; region_count--) {
    const Region *region = &regions[region_count - 1];
    munmap((void *)region->low, region->high - region->low);
  }
}

static void record_touch(Region *region, uintptr_t address, bool is_write) {
  if (__atomic_exchange_n(&region->was_recorded[is_write], true, __ATOMIC_RELAXED)) return;
  Stack stack;
  capture_stack(&stack);
  Text *text = begin_record("{\"type\":\"run-seen\",\"sighting\":{\"kind\":\"touch\",\"tensor\":{\"role\":");
  add_quoted(text, region->is_input ? "input" : "output");
  add_text(text, ",\"index\":");
  add_number(text, region->index);
  add_text(text, "},\"offset\":");
  add_number(text, (int64_t)(address - region->data));
  add_text(text, ",\"isWrite\":");
  add_truth(text, is_write);
  add_text(text, ",\"isStale\":");
  add_truth(text, region->is_stale);
  add_text(text, ",\"frames\":");
  add_frames(text, &stack);
  add_text(text, "}}");
  end_record(text);
}

bool handle_region_fault(uintptr_t address, bool is_write) {
  Region *region = region_at(address);
  if (!region) return false;

  if (!region->is_stale && address >= region->start && address < region->end) {
    if (is_write && region->is_read_only) {
      record_touch(region, address, true);
      region->is_read_only = false;
    }
    if (__atomic_exchange_n(&region->pauses, false, __ATOMIC_RELAXED)) let_other_run();
    protect(region, usual_access(region));
    /* A fault that opening the pages does not cure, such as a jump into them, would repeat for ever. */
    return ++region->opened_pages < MOST_OPENED_PAGES;
  }

  record_touch(region, address, is_write);
  mprotect((void *)(address & -page_size()), page_size(), is_write ? PROT_READ | PROT_WRITE : PROT_READ);
  return ++region->opened_pages < MOST_OPENED_PAGES;
}
