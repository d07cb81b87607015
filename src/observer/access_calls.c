/* The calls after which a process may be unable to open the journal, and those that would close
 * the descriptors that are kept against that. */
#include <errno.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptors.h"
#include "follow.h"
#include "symbols.h"

static void before_becoming(uid_t user) {
  if (user != (uid_t)-1 && user != geteuid()) keep_access();
}

INTERPOSED int setuid(uid_t user) {
  before_becoming(user);
  return NEXT(setuid)(user);
}

INTERPOSED int seteuid(uid_t user) {
  before_becoming(user);
  return NEXT(seteuid)(user);
}

INTERPOSED int setfsuid(uid_t user) {
  before_becoming(user);
  return NEXT(setfsuid)(user);
}

INTERPOSED int setreuid(uid_t real, uid_t effective) {
  before_becoming(effective);
  return NEXT(setreuid)(real, effective);
}

INTERPOSED int setresuid(uid_t real, uid_t effective, uid_t saved) {
  before_becoming(effective);
  return NEXT(setresuid)(real, effective, saved);
}

INTERPOSED int chroot(const char *folder) {
  keep_access();
  return NEXT(chroot)(folder);
}

INTERPOSED int unshare(int flags) {
  if (flags & CLONE_NEWNS) keep_access();
  return NEXT(unshare)(flags);
}

INTERPOSED int setns(int descriptor, int kinds) {
  if (kinds == 0 || kinds & CLONE_NEWNS) keep_access();
  return NEXT(setns)(descriptor, kinds);
}

/* To the program, a kept descriptor is not open. */
INTERPOSED int close(int descriptor) {
  if (!is_kept(descriptor)) return NEXT(close)(descriptor);
  errno = EBADF;
  return -1;
}

/* The next two came with glibc 2.34. Before it, a program that looks them up finds only ours. */

enum { CLOSE_RANGE_CALL = 436 }; /* on every architecture */

INTERPOSED int close_range(unsigned first, unsigned last, int flags) {
  for (int at = last_kept(); at >= 0 && (unsigned)at >= first; at--) {
    if ((unsigned)at > last || !is_kept(at)) continue;
    if ((unsigned)at < last && syscall(CLOSE_RANGE_CALL, at + 1, last, flags) != 0) return -1;
    if ((unsigned)at == first) return 0;
    last = (unsigned)at - 1;
  }
  return (int)syscall(CLOSE_RANGE_CALL, first, last, flags);
}

INTERPOSED void closefrom(int first) {
  int saved_errno = errno;
  long last = NEXT(closefrom) ? last_kept() : sysconf(_SC_OPEN_MAX) - 1;
  for (; first <= last; first++) {
    if (!is_kept(first)) syscall(SYS_close, first);
  }
  errno = saved_errno;
  if (NEXT(closefrom)) NEXT(closefrom)(first);
}
