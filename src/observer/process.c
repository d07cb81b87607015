/* The observer's start, and the process's forks and exit. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "journal.h"
#include "module_changes.h"
#include "sanitizer.h"
#include "signals.h"
#include "symbols.h"
#include "threads.h"
#include "variables.h"

static pid_t forking_process;

/* Unlike atexit, this does not tie the callback to its library, so nothing runs it at an unload. */
INTERPOSED int on_exit(void (*callback)(int, void *), void *argument) {
  record_hold("exit-callback", (const void *)callback, (const void *)callback);
  return NEXT(on_exit)(callback, argument);
}

/* Returning from main does not come through here. A thread other than the main one has to. */
INTERPOSED void exit(int status) {
  record("exiting", NULL);
  NEXT(exit)(status);
  __builtin_unreachable();
}

/* Without a stack, since a signal handler or a vfork's child may be the caller. */
static void record_end(const char *type, int status) {
  Event event;
  event_begin(&event, type);
  event_number(&event, "status", status & 255);
  event_end(&event);
}

INTERPOSED void _exit(int status) {
  record_end("quit", status);
  NEXT(_exit)(status);
  __builtin_unreachable();
}

INTERPOSED void _Exit(int status) {
  record_end("quit", status);
  NEXT(_Exit)(status);
  __builtin_unreachable();
}

static __thread bool holds_modules;

/* A child would inherit the loader's own lock from a thread that is listing the modules. */
static void before_fork(void) {
  forking_process = getpid();
  holds_modules = try_lock(&modules_lock);
}

static void in_parent(void) {
  if (holds_modules) unlock(&modules_lock);
}

static void in_child(void) {
  forget_other_threads();
  record("forked", (const void *)(uintptr_t)forking_process);
}

static void exit_begins(void *unused) { record("exiting", NULL); }
static void exit_ends(int status, void *unused) { record_end("exited", status); }

/* Node cannot start a child with a signal ignored. Later programs inherit what this one makes of it. */
static void ignore_hang_up_if_asked(void) {
  char *request = (char *)value_in(environ, "OPVET_NOHUP=");
  if (!request || *request != '1') return;
  *request = '0';
  NEXT(signal)(SIGHUP, SIG_IGN);
}

__attribute__((constructor)) static void start(void) {
  if (!journal_is_open()) return;
  ignore_hang_up_if_asked();
  refresh_modules();
  watch_crashes();
  listen_to_sanitizers();
  pthread_atfork(before_fork, in_parent, in_child);
  /* exit starts with its thread's thread_local destructors, and ends with its oldest callback. */
  NEXT(__cxa_thread_atexit_impl)(exit_begins, NULL, &forking_process);
  NEXT(on_exit)(exit_ends, NULL);
}
