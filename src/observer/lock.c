#include "lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { WAIT_NANOSECONDS = 100 * 1000 * 1000, MOST_WAITS = 10 };

/* Sleeps until the lock is let go, and tells whether the time ran out first. The word is the owner's thread. */
static bool waits_in_vain(Lock *lock, uint64_t owner) {
  int saved_errno = errno;
  __atomic_add_fetch(&lock->waiters, 1, __ATOMIC_SEQ_CST);
  bool is_late = syscall(SYS_futex, &lock->owner, FUTEX_WAIT_PRIVATE, (uint32_t)owner,
                         &(struct timespec){.tv_nsec = WAIT_NANOSECONDS}) < 0 &&
                 errno == ETIMEDOUT;
  __atomic_sub_fetch(&lock->waiters, 1, __ATOMIC_SEQ_CST);
  errno = saved_errno;
  return is_late;
}

bool try_lock(Lock *lock) {
  uint64_t process = (uint64_t)syscall(SYS_getpid), self = process << 32 | (uint64_t)syscall(SYS_gettid);

  for (int waits = 0; waits < MOST_WAITS;) {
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
    if (!is_free) waits += waits_in_vain(lock, owner);
  }
  return false;
}

void lock(Lock *lock) {
  while (!try_lock(lock)) continue;
}

void unlock(Lock *lock) {
  if (--lock->depth > 0) return;
  __atomic_store_n(&lock->owner, 0, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&lock->waiters, __ATOMIC_SEQ_CST)) syscall(SYS_futex, &lock->owner, FUTEX_WAKE_PRIVATE, 1);
}
