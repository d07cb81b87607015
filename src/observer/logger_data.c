#include "logger_data.h"

#include <malloc.h>

#include "journal.h"

uintptr_t logger_data;

void watch_logger_data(const void *data) { __atomic_store_n(&logger_data, (uintptr_t)data, __ATOMIC_RELAXED); }

void check_freed_block(void *block) {
  uintptr_t data = __atomic_load_n(&logger_data, __ATOMIC_RELAXED);
  if (data - (uintptr_t)block >= malloc_usable_size(block)) return;
  watch_logger_data(NULL);
  record("logger-data-freed", (const void *)data);
}
