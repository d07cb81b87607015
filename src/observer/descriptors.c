#include "descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "variables.h"

/* Far from the numbers that a program is given, and low enough not to enlarge the kernel's table much. */
enum { HIGHEST = 1024, ROOM = 8 };

typedef struct {
  int64_t number; /* 0 for none */
  uint64_t device, inode;
} Kept;

static Kept kept[KEPT_FILES];

/* Its value is the bytes of `kept`, a letter for each half. */
static const char variable[] = "OPVET_DESCRIPTORS=";

static Kept describe(int number) {
  struct stat status;
  int saved_errno = errno;
  bool is_open = syscall(SYS_fstat, number, &status) == 0;
  errno = saved_errno;
  return is_open ? (Kept){number, status.st_dev, status.st_ino} : (Kept){0};
}

int kept_descriptor(KeptFile file) {
  if (!kept[file].number) return -1;
  Kept now = describe((int)kept[file].number);
  return now.number && now.device == kept[file].device && now.inode == kept[file].inode ? (int)now.number : -1;
}

bool is_kept(int descriptor) {
  for (KeptFile file = 0; file < KEPT_FILES; file++) {
    if (descriptor > 0 && kept[file].number == descriptor) return kept_descriptor(file) >= 0;
  }
  return false;
}

int last_kept(void) {
  int journal = kept_descriptor(KEPT_JOURNAL), observer = kept_descriptor(KEPT_OBSERVER);
  return journal > observer ? journal : observer;
}

void keep_open(KeptFile file, const char *path, int flags) {
  if (kept_descriptor(file) >= 0) return;
  struct rlimit limit = {0};
  syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
  long lowest = (limit.rlim_cur < HIGHEST ? (long)limit.rlim_cur : HIGHEST) - ROOM;
  long opened = syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC);
  if (opened < 0) return;
  kept[file] = describe((int)syscall(SYS_fcntl, opened, F_DUPFD_CLOEXEC, lowest));
  syscall(SYS_close, opened);
}

const char *hand_over_descriptors(void) {
  static char entry[sizeof variable + 2 * sizeof kept];
  if (last_kept() < 0) return NULL;
  for (KeptFile file = 0; file < KEPT_FILES; file++) {
    if (kept_descriptor(file) >= 0) syscall(SYS_fcntl, kept[file].number, F_SETFD, 0);
  }
  /* Threads that do this at once write the same bytes. */
  char *letter = (char *)memcpy(entry, variable, strlen(variable)) + strlen(variable);
  for (const unsigned char *byte = (const void *)kept; byte < (const unsigned char *)(&kept + 1); byte++) {
    *letter++ = (char)('a' + *byte / 16);
    *letter++ = (char)('a' + *byte % 16);
  }
  return entry;
}

void inherit_descriptors(void) {
  const char *letter = value_in(environ, variable);
  if (!letter || strlen(letter) != 2 * sizeof kept) return;
  for (unsigned char *byte = (void *)kept; *letter; letter += 2) {
    *byte++ = (unsigned char)((letter[0] - 'a') * 16 + letter[1] - 'a');
  }
}

char *descriptor_path(char path[DESCRIPTOR_PATH_SIZE], int descriptor) {
  char *end = append_text(path, "/proc/self/fd/");
  for (int rest = descriptor; rest >= 10; rest /= 10) end++;
  end[1] = '\0';
  do *end-- = (char)('0' + descriptor % 10);
  while ((descriptor /= 10) > 0);
  return path;
}
