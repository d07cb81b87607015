#include "follow.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptors.h"
#include "journal.h"
#include "symbols.h"
#include "variables.h"

static const char preload_name[] = "LD_PRELOAD=", asan_name[] = "ASAN_OPTIONS=";

/* A linked AddressSanitizer insists on being the first library, though it works as well second. */
static const char asan_option[] = "verify_asan_link_order=0";

void keep_access(void) {
  if (!journal_is_open()) return;
  int saved_errno = errno;
  keep_journal_open();
  keep_open(KEPT_OBSERVER, own_map()->l_name, O_RDONLY);
  errno = saved_errno;
}

/* This asks as the real user and without capabilities, which is how the next program will stand. */
static bool is_readable(const char *path) {
  int saved_errno = errno;
  bool may_read = syscall(SYS_faccessat, AT_FDCWD, path, R_OK) == 0;
  errno = saved_errno;
  return may_read;
}

bool has_own_file(void) { return is_readable(own_map()->l_name); }

/* Empty if there is no way to it, since the loader would complain in the program's output. */
static const char *observer_path(char room[DESCRIPTOR_PATH_SIZE]) {
  if (has_own_file()) return own_map()->l_name;
  int descriptor = kept_descriptor(KEPT_OBSERVER);
  return descriptor >= 0 && is_readable(descriptor_path(room, descriptor)) ? room : "";
}

bool can_follow(void) {
  char room[DESCRIPTOR_PATH_SIZE];
  return *observer_path(room);
}

static size_t first_item_length(const char *list) {
  size_t length = 0;
  while (list[length] && list[length] != ':' && list[length] != ' ') length++;
  return length;
}

static const char *find_item(const char *list, const char *item) {
  for (size_t length; *list; list += length ? length : 1) {
    length = first_item_length(list);
    if (length == strlen(item) && strncmp(list, item, length) == 0) return list;
  }
  return NULL;
}

/* The program's own libraries stay first, since a preloaded sanitizer insists on that. */
static char *write_preload(char *entry, const char *list, const char *observer) {
  const char *own_name = own_map()->l_name, *stale = find_item(list, own_name);
  char *value = append_text(entry, preload_name), *end = append_text(value, list);
  if (stale) end = append_text(value + (stale - list), stale + strlen(own_name));
  if (end > value && end[-1] != ':' && *observer) end = append_text(end, ":");
  append_text(end, observer);
  return entry;
}

static char *write_asan_options(char *entry, const char *options) {
  char *end = append_text(append_text(entry, asan_name), asan_option);
  if (*options) append_text(append_text(end, ":"), options);
  return entry;
}

static bool has_entry(char *const *environment, const char *entry, bool with_its_value) {
  for (; environment && *environment; environment++) {
    if (with_its_value ? strcmp(*environment, entry) == 0 : sets_same_variable(*environment, entry)) return true;
  }
  return false;
}

static int launch_changed(char *const *given, char *const *changes, Launch *launch, void *call) {
  size_t most = 1, count = 0;
  for (char *const *entry = given; entry && *entry; entry++) most++;
  for (char *const *entry = changes; *entry; entry++) most++;
  char *merged[most];
  for (; given && *given; given++) {
    if (!has_entry(changes, *given, false)) merged[count++] = *given;
  }
  while (*changes) merged[count++] = *changes++;
  merged[count] = NULL;
  return launch(merged, call);
}

/* An Opvet that runs under another names a journal of its own. */
static bool is_for_another_journal(char *const *given) {
  const char *journal = value_in(given, JOURNAL_VARIABLE);
  return journal && *journal && strcmp(journal, value_in(remembered_variables(), JOURNAL_VARIABLE)) != 0;
}

int launch_followed(char *const *given, Launch *launch, void *call) {
  if (!journal_is_open() || is_for_another_journal(given)) return launch(given, call);
  char room[DESCRIPTOR_PATH_SIZE];
  const char *observer = observer_path(room), *descriptors = hand_over_descriptors();
  const char *list = value_in(given, preload_name) ?: "", *options = value_in(given, asan_name) ?: "";
  char preload_entry[sizeof preload_name + strlen(list) + 1 + strlen(observer)];
  char asan_entry[sizeof asan_name + sizeof asan_option + strlen(options)];

  char *changes[MOST_REMEMBERED + 4], **next = changes;
  bool is_stale = !has_own_file() && find_item(list, own_map()->l_name);
  if (is_stale || (*observer && !find_item(list, observer))) *next++ = write_preload(preload_entry, list, observer);
  if (!strstr(options, asan_option)) *next++ = write_asan_options(asan_entry, options);
  if (descriptors && !has_entry(given, descriptors, true)) *next++ = (char *)descriptors;
  for (char *const *entry = remembered_variables(); *entry; entry++) {
    if (!has_entry(given, *entry, false)) *next++ = *entry;
  }
  *next = NULL;
  return *changes ? launch_changed(given, changes, launch, call) : launch(given, call);
}
