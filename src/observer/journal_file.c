/* With raw system calls, which are not cancellation points, as the C library's would be. */
#include "journal_file.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptors.h"

/* lifecycle/journal.ts has the same size. */
enum { HEADER_BYTES = 4096 };

static int32_t *header;

/* It is opened anew each time, so that the program finds no descriptor of ours to close or to inherit. */
static int open_journal(const char *path) {
  long descriptor = syscall(SYS_openat, AT_FDCWD, path, JOURNAL_FLAGS | O_CLOEXEC);
  return descriptor >= 0 ? (int)descriptor : kept_descriptor(KEPT_JOURNAL);
}

static void close_journal(int descriptor) {
  if (descriptor >= 0 && !is_kept(descriptor)) syscall(SYS_close, descriptor);
}

static long size_of(int descriptor) { return syscall(SYS_lseek, descriptor, 0L, SEEK_END); }

void map_journal_header(const char *path) {
  int saved_errno = errno, descriptor = open_journal(path);
  if (size_of(descriptor) >= HEADER_BYTES) {
    void *mapped = (void *)syscall(SYS_mmap, NULL, HEADER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0L);
    if (mapped != MAP_FAILED) header = mapped;
  }
  close_journal(descriptor);
  errno = saved_errno;
}

static void note_shut_out(void) {
  int32_t self = (int32_t)syscall(SYS_getpid);
  for (size_t slot = 0; header && slot < HEADER_BYTES / sizeof *header; slot++) {
    int32_t holder = 0;
    __atomic_compare_exchange_n(&header[slot], &holder, self, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    if (holder == 0 || holder == self) return;
  }
}

/* A write past the program's limit on the size of files would end it with SIGXFSZ. */
static bool is_within_limit(int descriptor, size_t length) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
  return limit.rlim_cur == RLIM_INFINITY || (size_t)size_of(descriptor) + length <= limit.rlim_cur;
}

bool append_to_journal(const char *path, const char *text, size_t length) {
  int descriptor = open_journal(path);
  bool may_write = descriptor >= 0 && is_within_limit(descriptor, length);
  /* Not after a failed write: on a full disk, a store to the header may fault. */
  if (!may_write) note_shut_out();
  bool is_written = may_write && syscall(SYS_write, descriptor, text, length) == (long)length;
  close_journal(descriptor);
  return is_written;
}
