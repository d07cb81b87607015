/* Lets a kernel go on after a fault that the guard arranged, and journals any other. */
#include <errno.h>
#include <sys/time.h>

#include "guard.h"

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
enum { FATAL_SIGNALS = sizeof fatal_signals / sizeof *fatal_signals };

static bool is_arranged(int number, const siginfo_t *information, ucontext_t *context) {
  if (number == SIGTRAP) return handle_step(context);
  if (number != SIGSEGV || information->si_code != SEGV_ACCERR) return false;
  uintptr_t address = (uintptr_t)information->si_addr;
  return handle_traced_write(address, context) || handle_region_fault(address, was_write(context));
}

static void on_signal(int number, siginfo_t *information, void *context) {
  int saved_errno = errno;
  if (number == SIGALRM) {
    Stack stack;
    capture_stack(&stack);
    record_signal("stall", &stack);
  } else if (!is_arranged(number, information, context)) {
    record_crash(number, information, context);
    /* It is delivered as the handler returns. */
    signal(number, SIG_DFL);
    raise(number);
  }
  errno = saved_errno;
}

static void catch_signal(int number) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

/* For loading. A sanitizer's handler has more to tell, so it stays. */
EXPORTED void guard_catch_unhandled_signals(void) {
  expect_crashes();
  for (int index = 0; index < FATAL_SIGNALS; index++) {
    struct sigaction now = {0};
    sigaction(fatal_signals[index], NULL, &now);
    if (now.sa_handler == SIG_DFL) catch_signal(fatal_signals[index]);
  }
}

/* For kernels. Called after the libraries load, since one may bring handlers of its own. */
EXPORTED void guard_catch_signals(void) {
  expect_crashes();
  for (int index = 0; index < FATAL_SIGNALS; index++) catch_signal(fatal_signals[index]);
  catch_signal(SIGALRM);
}

/* Records where the main thread is after this long, so that a hang has a line. */
EXPORTED void guard_record_stall_after(size_t milliseconds) {
  struct timeval delay = {.tv_sec = (time_t)(milliseconds / 1000), .tv_usec = (long)(milliseconds % 1000) * 1000};
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}
