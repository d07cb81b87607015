/* The journal: one JSON object a line, appended to the file that OPVET_JOURNAL names.
 * Everything here is safe in a signal handler, and leaves errno as it was. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  char *text;
  size_t length, capacity;
  bool is_whole;
  int saved_errno;
  char inline_text[1024];
} Event;

#define JOURNAL_VARIABLE "OPVET_JOURNAL="

/* False when no journal is named, and until the C library has set up the environment. */
bool journal_is_open(void);

/* Holds a descriptor for when the journal can no longer be opened. */
void keep_journal_open(void);

/* Microseconds on the monotonic clock. */
int64_t journal_time(void);

void event_begin(Event *event, const char *type);
void event_number(Event *event, const char *name, int64_t value);
void event_address(Event *event, const char *name, const void *address);
void event_numbers(Event *event, const char *name, const uintptr_t *values, size_t count);
/* Each byte becomes the character with that code, since a path need not be UTF-8. */
void event_text(Event *event, const char *name, const char *text);
void event_end(Event *event);

/* Adds the call stack, and ends the event. */
void event_end_with_stack(Event *event);

/* Records that the thing `subject` met with `type`, with the call stack. */
void record(const char *type, const void *subject);

/* Records that `owner` now keeps `target`, an address that may lie in a library. */
void record_hold(const char *kind, const void *owner, const void *target);

/* Records something that will go unseen. */
void record_gap(const char *reason);

/* A number that this process has not given out before. */
uintptr_t new_identity(void);
