/* system and popen take no environment, and other threads may be reading the process's own. So where
 * that lacks something, their shell sets it and gives way to a second shell, which is watched. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "follow.h"
#include "journal.h"
#include "memory.h"
#include "symbols.h"
#include "variables.h"

/* A quote becomes four characters, and the words around an entry or the command take fewer than 32. */
enum { MOST_PER_CHARACTER = 4, MOST_AROUND = 32 };

typedef struct {
  const char *command;
  const char *mode; /* NULL for system */
  FILE *stream;
} Shell;

static int run(Shell *shell, const char *command) {
  if (!shell->mode) return NEXT(system)(command);
  shell->stream = NEXT(popen)(command, shell->mode);
  return 0;
}

static char *append_quoted(char *end, const char *text) {
  *end++ = '\'';
  for (; *text; text++) {
    if (*text == '\'') end = append_text(end, "'\\''");
    else *end++ = *text;
  }
  return append_text(end, "' ");
}

static bool is_in_own_environment(const char *entry) {
  for (char **own = environ; own && *own; own++) {
    if (*own == entry) return true;
  }
  return false;
}

/* The first shell's loader would complain of an observer that it may not read. */
static void replace_own_preload(const char *entry) {
  for (char **own = environ; own && *own; own++) {
    if (!sets_same_variable(*own, entry)) continue;
    char *copy = take_memory(strlen(entry) + 1);
    if (copy) *own = strcpy(copy, entry);
  }
}

static int run_in(char *const *environment, void *data) {
  Shell *shell = data;
  if (environment == environ) return run(shell, shell->command);
  size_t size = MOST_PER_CHARACTER * strlen(shell->command) + MOST_AROUND;
  for (char *const *entry = environment; *entry; entry++) size += MOST_PER_CHARACTER * strlen(*entry) + MOST_AROUND;
  char *script = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (script == MAP_FAILED) {
    record_gap("memory");
    return run(shell, shell->command);
  }

  char *end = append_text(script, "export ");
  for (char *const *entry = environment; *entry; entry++) {
    if (is_in_own_environment(*entry)) continue;
    end = append_quoted(end, *entry);
    if (sets_same_variable(*entry, "LD_PRELOAD=") && !has_own_file()) replace_own_preload(*entry);
  }
  append_text(append_quoted(append_text(end, "; exec /bin/sh -c -- "), shell->command), "sh");
  int result = run(shell, script);
  munmap(script, size);
  return result;
}

/* The shell's process id is not to be had, so it is journalled only when it is sure to go unwatched. */
static void record_unwatched_shell(void) {
  Event event;
  event_begin(&event, "launch");
  event_number(&event, "child", 0);
  event_number(&event, "since", 0);
  event_text(&event, "path", "/bin/sh");
  event_text(&event, "folder", "");
  event_end(&event);
}

static int run_followed(Shell *shell) {
  if (!shell->command) return run(shell, NULL);
  if (!can_follow()) record_unwatched_shell();
  return launch_followed(environ, run_in, shell);
}

INTERPOSED int system(const char *command) { return run_followed(&(Shell){.command = command}); }

INTERPOSED FILE *popen(const char *command, const char *mode) {
  Shell shell = {.command = command, .mode = mode};
  run_followed(&shell);
  return shell.stream;
}
