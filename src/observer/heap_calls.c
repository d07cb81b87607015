/* The ways to get a block. operator new and the runtime's allocators end in one of them.
 * free is in thread_locals.c. */
#include <malloc.h>
#include <stdlib.h>

#include "heap.h"
#include "module_changes.h"
#include "symbols.h"

/* The probe calls this once, just before it loads the plugin. */
INTERPOSED int opvet_watch_heap(void) {
  refresh_modules();
  return watch_heap();
}

static void *noted(void *block, size_t size) {
  note_block(block, size);
  return block;
}

/* While the heap is not watched each ends in a jump, so that a sanitizer sees the real caller. */

INTERPOSED void *malloc(size_t size) {
  if (!is_watching_heap) return NEXT(malloc)(size);
  return noted(NEXT(malloc)(size), size);
}

INTERPOSED void *calloc(size_t count, size_t size) {
  if (!is_watching_heap) return NEXT(calloc)(count, size);
  return noted(NEXT(calloc)(count, size), count * size);
}

INTERPOSED void *realloc(void *old, size_t size) {
  if (!is_watching_heap) return NEXT(realloc)(old, size);
  forget_block(old);
  return noted(NEXT(realloc)(old, size), size);
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size) {
  if (!is_watching_heap) return NEXT(aligned_alloc)(alignment, size);
  return noted(NEXT(aligned_alloc)(alignment, size), size);
}

INTERPOSED void *memalign(size_t alignment, size_t size) {
  if (!is_watching_heap) return NEXT(memalign)(alignment, size);
  return noted(NEXT(memalign)(alignment, size), size);
}

INTERPOSED int posix_memalign(void **block, size_t alignment, size_t size) {
  if (!is_watching_heap) return NEXT(posix_memalign)(block, alignment, size);
  int error = NEXT(posix_memalign)(block, alignment, size);
  if (!error) note_block(*block, size);
  return error;
}
