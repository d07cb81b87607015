#include "journal.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "descriptors.h"
#include "journal_file.h"
#include "stack.h"
#include "variables.h"

static const char *journal_path;
static unsigned lost_events;

bool journal_is_open(void) {
  static bool has_looked;
  if (!has_looked && environ) {
    has_looked = true;
    remember_variables();
    inherit_descriptors();
    const char *path = value_in(remembered_variables(), JOURNAL_VARIABLE);
    journal_path = path && *path ? path : NULL;
    if (journal_path) map_journal_header(journal_path);
  }
  return journal_path != NULL;
}

void keep_journal_open(void) { keep_open(KEPT_JOURNAL, journal_path, JOURNAL_FLAGS); }

int64_t journal_time(void) {
  struct timespec now;
  /* A sanitizer replaces clock_gettime, and may be in the middle of a report. */
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

static void release_text(Event *event) {
  if (event->text != event->inline_text) munmap(event->text, event->capacity);
}

static bool grow(Event *event) {
  size_t capacity = event->capacity * 8;
  char *larger = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (larger == MAP_FAILED) return false;
  memcpy(larger, event->text, event->length);
  release_text(event);
  event->text = larger;
  event->capacity = capacity;
  return true;
}

static void put(Event *event, char character) {
  if (event->length == event->capacity && !grow(event)) {
    event->is_whole = false;
    return;
  }
  event->text[event->length++] = character;
}

static void put_text(Event *event, const char *text) {
  while (*text) put(event, *text++);
}

static void put_digits(Event *event, uint64_t value) {
  char digits[20];
  size_t count = 0;
  do {
    digits[count++] = (char)('0' + value % 10);
    value /= 10;
  } while (value);
  while (count) put(event, digits[--count]);
}

static void put_name(Event *event, const char *name) {
  put_text(event, ",\"");
  put_text(event, name);
  put_text(event, "\":");
}

void event_number(Event *event, const char *name, int64_t value) {
  put_name(event, name);
  if (value < 0) put(event, '-');
  put_digits(event, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void event_address(Event *event, const char *name, const void *address) {
  put_name(event, name);
  put_digits(event, (uintptr_t)address);
}

void event_numbers(Event *event, const char *name, const uintptr_t *values, size_t count) {
  put_name(event, name);
  put(event, '[');
  for (size_t index = 0; index < count; index++) {
    if (index) put(event, ',');
    put_digits(event, values[index]);
  }
  put(event, ']');
}

void event_text(Event *event, const char *name, const char *text) {
  static const char hexadecimal[] = "0123456789abcdef";
  put_name(event, name);
  put(event, '"');
  for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
    if (*byte >= ' ' && *byte <= '~' && *byte != '"' && *byte != '\\') {
      put(event, (char)*byte);
      continue;
    }
    put_text(event, "\\u00");
    put(event, hexadecimal[*byte >> 4]);
    put(event, hexadecimal[*byte & 15]);
  }
  put(event, '"');
}

void event_begin(Event *event, const char *type) {
  event->saved_errno = errno;
  event->text = event->inline_text;
  event->capacity = sizeof event->inline_text;
  event->length = 0;
  event->is_whole = true;

  put_text(event, "{\"type\":\"");
  put_text(event, type);
  put(event, '"');
  event_number(event, "process", syscall(SYS_getpid));
  event_number(event, "thread", syscall(SYS_gettid));
  event_number(event, "time", journal_time());
}

void event_end(Event *event) {
  if (journal_is_open()) {
    unsigned lost = __atomic_exchange_n(&lost_events, 0, __ATOMIC_RELAXED);
    if (lost) event_number(event, "lost", lost);
    put_text(event, "}\n");
    if (!event->is_whole || !append_to_journal(journal_path, event->text, event->length)) {
      __atomic_add_fetch(&lost_events, lost + 1, __ATOMIC_RELAXED);
    }
  }
  release_text(event);
  errno = event->saved_errno;
}

void event_end_with_stack(Event *event) {
  Stack stack;
  capture_stack(&stack);
  event_numbers(event, "stack", stack.frames, stack.depth);
  event_end(event);
}

void record(const char *type, const void *subject) {
  Event event;
  event_begin(&event, type);
  event_address(&event, "subject", subject);
  event_end_with_stack(&event);
}

void record_hold(const char *kind, const void *owner, const void *target) {
  Event event;
  event_begin(&event, "hold");
  event_text(&event, "kind", kind);
  event_address(&event, "subject", owner);
  event_address(&event, "target", target);
  event_end_with_stack(&event);
}

void record_gap(const char *reason) {
  Event event;
  event_begin(&event, "gap");
  event_text(&event, "reason", reason);
  event_end(&event);
}

uintptr_t new_identity(void) {
  static uintptr_t last;
  return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}
