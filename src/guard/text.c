/* Writes journal records without stdio or malloc, which a crashed kernel may have been inside. */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "guard.h"

static int journal = -1;
static Text record;
static bool is_writing;

EXPORTED void guard_use_journal(int descriptor) { journal = descriptor; }

static void add_character(Text *text, char character) {
  if (text->length < TEXT_SIZE - 1) text->characters[text->length++] = character;
  text->characters[text->length] = '\0';
}

void add_text(Text *text, const char *characters) {
  while (*characters) add_character(text, *characters++);
}

void add_quoted(Text *text, const char *characters) {
  add_character(text, '"');
  for (const unsigned char *at = (const unsigned char *)characters; *at; at++) {
    if (*at >= ' ' && *at != '"' && *at != '\\') {
      add_character(text, (char)*at);
      continue;
    }
    add_text(text, "\\u00");
    add_character(text, "0123456789abcdef"[*at / 16]);
    add_character(text, "0123456789abcdef"[*at % 16]);
  }
  add_character(text, '"');
}

static void add_digits(Text *text, uint64_t number) {
  if (number >= 10) add_digits(text, number / 10);
  add_character(text, (char)('0' + number % 10));
}

void add_number(Text *text, int64_t number) {
  if (number < 0) add_character(text, '-');
  add_digits(text, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void add_truth(Text *text, bool truth) { add_text(text, truth ? "true" : "false"); }

/* Records are written with all signals blocked, so a thread never waits for itself. */
Text *begin_record(const char *start) {
  while (__atomic_test_and_set(&is_writing, __ATOMIC_ACQUIRE)) sched_yield();
  record.length = 0;
  add_text(&record, "\n");
  add_text(&record, start);
  return &record;
}

void end_record(Text *text) {
  add_text(text, "\n");
  for (size_t written = 0; written < text->length;) {
    ssize_t count = write(journal, text->characters + written, text->length - written);
    if (count < 0 && errno != EINTR && errno != EAGAIN) break;
    if (count > 0) written += (size_t)count;
  }
  __atomic_clear(&is_writing, __ATOMIC_RELEASE);
}
