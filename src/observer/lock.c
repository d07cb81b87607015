#include "lock.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 50 * 1000, MOST_PAUSES = 10 * 1000 };

bool try_lock(Lock *lock) {
  int saved_errno = errno;
  uint64_t process = (uint64_t)syscall(SYS_getpid), self = process << 32 | (uint64_t)syscall(SYS_gettid);

  for (int pauses = 0; pauses < MOST_PAUSES; pauses++) {
    uint64_t owner = __atomic_load_n(&lock->owner, __ATOMIC_RELAXED);
    if (owner == self) {
      lock->depth++;
      return true;
    }
    bool is_free = owner >> 32 != process;
    if (is_free && __atomic_compare_exchange_n(&lock->owner, &owner, self, false, __ATOMIC_ACQUIRE,
                                               __ATOMIC_RELAXED)) {
      lock->depth = 1;
      return true;
    }
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    errno = saved_errno;
  }
  return false;
}

void lock(Lock *lock) {
  while (!try_lock(lock)) continue;
}

void unlock(Lock *lock) {
  if (--lock->depth == 0) __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
}
