/* The observer's own memory. It stays off the program's heap, where it would change what a
 * use-after-free does, and which may not be ready when the observer is first called. */
#pragma once
#include <stddef.h>

/* Not zeroed. When there is none, records the gap and returns NULL. */
void *take_memory(size_t size);
void return_memory(void *piece, size_t size);
