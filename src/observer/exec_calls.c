/* The ways to start a program. Each is journalled, so that one in which the observer never starts
 * is known. The C library's own calls between them do not come here, so all are wrapped. */
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptors.h"
#include "follow.h"
#include "journal.h"
#include "symbols.h"
#include "variables.h"

/* A death test starts its child on a stack of a page or two. A longer folder goes unnamed. */
enum { FOLDER_SIZE = 512 };

typedef struct {
  enum { BY_PATH, BY_SEARCH, BY_DESCRIPTOR, IN_FOLDER } way;
  int descriptor, flags;
  const char *path;
  char *const *arguments;
  /* For posix_spawn. */
  pid_t child;
  const posix_spawn_file_actions_t *actions;
  const posix_spawnattr_t *attributes;
} Call;

static void add_folder(Event *event, int descriptor) {
  char folder[FOLDER_SIZE], link[DESCRIPTOR_PATH_SIZE];
  const char *source = descriptor < 0 ? "/proc/self/cwd" : descriptor_path(link, descriptor);
  long length = syscall(SYS_readlinkat, AT_FDCWD, source, folder, sizeof folder);
  folder[length > 0 && length < FOLDER_SIZE ? length : 0] = '\0';
  event_text(event, "folder", folder);
}

/* `since` is when the call began, as a spawned child's first event may come before this one. */
__attribute__((noinline)) static void record_launch(const Call *call, pid_t child, int64_t since) {
  if (!journal_is_open() || !call->path) return;
  Event event;
  event_begin(&event, "launch");
  event_number(&event, "child", child);
  event_number(&event, "since", since);
  event_text(&event, "path", call->path);
  add_folder(&event, call->way == BY_DESCRIPTOR || call->way == IN_FOLDER ? call->descriptor : AT_FDCWD);
  if (call->way == BY_SEARCH && !strrchr(call->path, '/')) {
    event_text(&event, "search", value_in(environ, "PATH=") ?: "/bin:/usr/bin");
  }
  event_end(&event);
}

__attribute__((noinline)) static void record_failure(void) {
  Event event;
  event_begin(&event, "launch-failed");
  event_end(&event);
}

static int execute(char *const *environment, void *data) {
  const Call *call = data;
  if (call->way == BY_PATH) return NEXT(execve)(call->path, call->arguments, environment);
  if (call->way == BY_SEARCH) return NEXT(execvpe)(call->path, call->arguments, environment);
  if (call->way == BY_DESCRIPTOR) return NEXT(fexecve)(call->descriptor, call->arguments, environment);
  return (int)syscall(SYS_execveat, call->descriptor, call->path, call->arguments, environment, call->flags);
}

static int replace_program(Call call, char *const *environment) {
  record_launch(&call, (pid_t)syscall(SYS_getpid), journal_time());
  int result = launch_followed(environment, execute, &call);
  record_failure();
  return result;
}

INTERPOSED int execve(const char *path, char *const arguments[], char *const environment[]) {
  return replace_program((Call){.way = BY_PATH, .path = path, .arguments = arguments}, environment);
}

INTERPOSED int execv(const char *path, char *const arguments[]) {
  return replace_program((Call){.way = BY_PATH, .path = path, .arguments = arguments}, environ);
}

INTERPOSED int execvpe(const char *name, char *const arguments[], char *const environment[]) {
  return replace_program((Call){.way = BY_SEARCH, .path = name, .arguments = arguments}, environment);
}

INTERPOSED int execvp(const char *name, char *const arguments[]) {
  return replace_program((Call){.way = BY_SEARCH, .path = name, .arguments = arguments}, environ);
}

INTERPOSED int fexecve(int file, char *const arguments[], char *const environment[]) {
  Call call = {.way = BY_DESCRIPTOR, .descriptor = file, .path = "", .arguments = arguments};
  return replace_program(call, environment);
}

INTERPOSED int execveat(int folder, const char *path, char *const arguments[], char *const environment[],
                        int flags) {
  Call call = {.way = IN_FOLDER, .descriptor = folder, .flags = flags, .path = path, .arguments = arguments};
  return replace_program(call, environment);
}

static int replace_from_list(Call call, const char *first, va_list rest, bool ends_with_environment) {
  size_t count = 0;
  va_list counted;
  va_copy(counted, rest);
  for (const char *argument = first; argument; argument = va_arg(counted, const char *)) count++;
  va_end(counted);

  char *arguments[count + 1];
  arguments[0] = (char *)first;
  for (size_t index = 1; index <= count; index++) arguments[index] = va_arg(rest, char *);
  call.arguments = arguments;
  return replace_program(call, ends_with_environment ? va_arg(rest, char *const *) : environ);
}

INTERPOSED int execl(const char *path, const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  int result = replace_from_list((Call){.way = BY_PATH, .path = path}, first, rest, false);
  va_end(rest);
  return result;
}

INTERPOSED int execle(const char *path, const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  int result = replace_from_list((Call){.way = BY_PATH, .path = path}, first, rest, true);
  va_end(rest);
  return result;
}

INTERPOSED int execlp(const char *name, const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  int result = replace_from_list((Call){.way = BY_SEARCH, .path = name}, first, rest, false);
  va_end(rest);
  return result;
}

static int spawn(char *const *environment, void *data) {
  Call *call = data;
  __typeof__(&posix_spawn) real = call->way == BY_SEARCH ? NEXT(posix_spawnp) : NEXT(posix_spawn);
  return real(&call->child, call->path, call->actions, call->attributes, call->arguments, environment);
}

static int spawn_program(pid_t *child, Call call, char *const *environment) {
  int64_t since = journal_time();
  int error = launch_followed(environment, spawn, &call);
  if (error) return error;
  if (child) *child = call.child;
  record_launch(&call, call.child, since);
  return 0;
}

INTERPOSED int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                           const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
  Call call = {.way = BY_PATH, .path = path, .arguments = arguments, .actions = actions, .attributes = attributes};
  return spawn_program(child, call, environment);
}

INTERPOSED int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
  Call call = {.way = BY_SEARCH, .path = name, .arguments = arguments, .actions = actions, .attributes = attributes};
  return spawn_program(child, call, environment);
}
