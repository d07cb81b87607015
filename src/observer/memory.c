#include "memory.h"

#include <sys/mman.h>

#include "journal.h"
#include "lock.h"

enum { GRAIN = 32, SIZE_CLASSES = 16, BLOCK_SIZE = 64 * 1024 };

static Lock memory_lock;
static char *next, *end;

/* Returned pieces of each size, linked through their first word. Larger ones are not reused. */
static void *returned[SIZE_CLASSES];

static size_t grains_in(size_t size) { return (size + GRAIN - 1) / GRAIN; }

static void *take_fresh(size_t size) {
  if ((size_t)(end - next) < size) {
    size_t length = size > BLOCK_SIZE ? size : BLOCK_SIZE;
    char *block = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return NULL;
    next = block;
    end = block + length;
  }
  next += size;
  return next - size;
}

void *take_memory(size_t size) {
  size_t grains = grains_in(size);
  lock(&memory_lock);
  void *piece = grains < SIZE_CLASSES ? returned[grains] : NULL;
  if (piece) returned[grains] = *(void **)piece;
  else piece = take_fresh(grains * GRAIN);
  unlock(&memory_lock);
  if (!piece) record_gap("memory");
  return piece;
}

void return_memory(void *piece, size_t size) {
  size_t grains = grains_in(size);
  if (grains >= SIZE_CLASSES) return;
  lock(&memory_lock);
  *(void **)piece = returned[grains];
  returned[grains] = piece;
  unlock(&memory_lock);
}
