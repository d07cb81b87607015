/* A recursive lock that needs no set-up, that no sanitizer intercepts, and that a forked child
 * takes over from a thread that it does not have. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t owner; /* its process and thread ids, or 0 */
  int depth;
  int waiters;
} Lock;

void lock(Lock *lock);

/* Gives up after about a second, for a lock whose owner may be waiting for this thread. */
bool try_lock(Lock *lock);

void unlock(Lock *lock);
