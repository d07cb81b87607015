/* The Env keeps the pointer that its first create gives for the logger. This sees it being freed. */
#pragma once
#include <stdint.h>

/* 0 while nothing is watched. */
extern uintptr_t logger_data;

void watch_logger_data(const void *data);

/* Records it if `block` holds the data. */
void check_freed_block(void *block);

/* For each free. Only a block that starts shortly before the data is looked at. */
static inline void note_free(void *block) {
  enum { FARTHEST_INTO_BLOCK = 1 << 16 };
  uintptr_t data = __atomic_load_n(&logger_data, __ATOMIC_RELAXED);
  if (data && block && data - (uintptr_t)block < FARTHEST_INTO_BLOCK) check_freed_block(block);
}
