/* The Env keeps the pointer that its first create gives for the logger. This sees it being freed. */
#pragma once
#include <stdint.h>

/* The data's block starts less than `reach` bytes before it. Both are 0 while nothing is watched. */
extern struct LoggerData {
  volatile uintptr_t address, reach;
} logger_data;

/* NULL ends the watch. */
void watch_logger_data(const void *data);

/* Records it if `block` holds the data. */
void check_freed_block(void *block);

static inline void note_free(void *block) {
  if (logger_data.address - (uintptr_t)block < logger_data.reach) check_freed_block(block);
}
