#include "logger_data.h"

#include <malloc.h>

#include "journal.h"

enum { FARTHEST_INTO_BLOCK = 1 << 16 };

struct LoggerData logger_data;

void watch_logger_data(const void *data) {
  logger_data.address = (uintptr_t)data;
  logger_data.reach = data ? FARTHEST_INTO_BLOCK : 0;
}

void check_freed_block(void *block) {
  uintptr_t data = logger_data.address, distance = data - (uintptr_t)block;
  /* Another thread may just have ended the watch. */
  if (distance >= logger_data.reach) return;
  if (distance >= malloc_usable_size(block)) {
    /* Blocks do not overlap, so the data's starts later. Soon no free comes this far. */
    logger_data.reach = distance;
    return;
  }
  watch_logger_data(NULL);
  record("logger-data-freed", (const void *)data);
}
