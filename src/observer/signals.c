/* Signal handlers. The crash recorder stands only where the program has the default action, and
 * the program is told that it still has it. */
#include "signals.h"

#include <signal.h>

#include "crash.h"
#include "symbols.h"

static bool is_watching;

static bool is_fatal(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGABRT;
}

static bool is_recorder(sighandler_t handler) { return (void *)handler == (void *)record_crash; }

static void install_recorder(int number) {
  struct sigaction action = {.sa_sigaction = record_crash,
                             .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_ONSTACK};
  NEXT(sigaction)(number, &action, NULL);
}

void watch_crashes(void) {
  is_watching = true;
  for (int number = 1; number < NSIG; number++) {
    struct sigaction now;
    if (is_fatal(number) && NEXT(sigaction)(number, NULL, &now) == 0 && now.sa_handler == SIG_DFL) {
      install_recorder(number);
    }
  }
}

static void handler_was_set(int number, sighandler_t handler) {
  if (handler == SIG_DFL && is_watching && is_fatal(number)) install_recorder(number);
  const Module *module = module_at((const void *)handler);
  if (module && !module->is_permanent) {
    record_hold("signal-handler", (const void *)(uintptr_t)number, (const void *)handler);
  }
}

INTERPOSED int sigaction(int number, const struct sigaction *wanted, struct sigaction *earlier) {
  sighandler_t handler = wanted ? wanted->sa_handler : SIG_ERR;
  int result = NEXT(sigaction)(number, wanted, earlier);
  if (result != 0) return result;
  if (earlier && is_recorder(earlier->sa_handler)) *earlier = (struct sigaction){.sa_handler = SIG_DFL};
  handler_was_set(number, handler);
  return 0;
}

static sighandler_t set_handler(sighandler_t (*real)(int, sighandler_t), int number, sighandler_t handler) {
  sighandler_t earlier = real(number, handler);
  if (earlier != SIG_ERR) handler_was_set(number, handler);
  return is_recorder(earlier) ? SIG_DFL : earlier;
}

INTERPOSED sighandler_t signal(int number, sighandler_t handler) {
  return set_handler(NEXT(signal), number, handler);
}

/* What `signal` means in a program that is compiled as strict ISO C. */
INTERPOSED sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return set_handler(NEXT(__sysv_signal), number, handler);
}

void add_handlers_in(Event *event, const Module *module) {
  uintptr_t numbers[NSIG];
  size_t count = 0;
  for (int number = 1; number < NSIG; number++) {
    struct sigaction now;
    if (NEXT(sigaction)(number, NULL, &now) == 0 && module_contains(module, (const void *)now.sa_handler)) {
      numbers[count++] = (uintptr_t)number;
    }
  }
  event_numbers(event, "signals", numbers, count);
}
