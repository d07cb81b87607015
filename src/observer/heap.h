/* For the memory check: how much of the heap each of a plugin's call stacks holds. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "modules.h"

/* False in a traced program, whose allocations then pass with one load. */
extern bool is_watching_heap;

/* False if it cannot be done. The libraries that are already known are not counted. */
bool watch_heap(void);

void note_block(const void *block, size_t size);
void forget_block(const void *block);

/* A library that is loaded while the heap is watched is the plugin, or one that it brought. */
void note_heap_user(Module *module);
