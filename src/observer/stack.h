#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STACK_DEPTH = 40 };

typedef struct {
  size_t depth;
  uintptr_t frames[STACK_DEPTH]; /* innermost first; each lies inside the calling instruction */
} Stack;

/* The calling thread's stack, without the observer's own frames. */
void capture_stack(Stack *stack);

/* Ends soon after the plugin's frames, which saves unwinding the runtime for each block. */
void capture_heap_users_stack(Stack *stack);

/* Copies memory that may not be mapped. */
bool read_safely(void *into, const void *from, size_t size);
