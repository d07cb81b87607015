/* Lets a kernel go on after a fault that the guard arranged, and journals any other. */
#include <errno.h>
#include <sys/time.h>

#include "guard.h"

/* No system maps anything below this, so it is a null pointer with an offset. */
enum { NULL_RANGE = 4096 };

static uintptr_t shape_inference;

EXPORTED void guard_know_shape_inference(uintptr_t function) { shape_inference = function; }

static void record_signal(const char *cause, const Stack *stack) {
  bool is_inferring = false;
  for (int depth = 0; depth < stack->depth; depth++)
    if (shape_inference && stack->functions[depth] == shape_inference) is_inferring = true;

  Text *text = begin_record("{\"type\":\"run-signal\",\"signal\":{\"cause\":");
  add_quoted(text, cause);
  add_text(text, ",\"inShapeInference\":");
  add_truth(text, is_inferring);
  add_text(text, ",\"frames\":");
  add_frames(text, stack);
  add_text(text, "}}");
  end_record(text);
}

static void record_crash(int number, const siginfo_t *information, const ucontext_t *context) {
  bool is_null = number == SIGSEGV && information->si_code > 0 && (uintptr_t)information->si_addr < NULL_RANGE;
  const char *cause = was_misaligned(number, information, context) ? "alignment" : is_null ? "null" : "other";
  Stack stack = {.depth = 1, .frames = {program_counter(context)}};
  /* This goes first, in case the stack is too damaged to unwind. */
  record_signal(cause, &stack);
  if (is_in_module(stack.frames[0])) capture_stack(&stack);
  else stack.frames[0] = return_address(context) - 1;
  record_signal(cause, &stack);
}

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

/* Called again after each library loads, since one may bring handlers of its own. */
EXPORTED void guard_catch_signals(void) {
  /* For a kernel that overflows its stack. */
  static char spare_stack[256 * 1024];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM};
  for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) sigaction(numbers[index], &action, NULL);
}

/* Records where the main thread is after this long, so that a hang has a line. */
EXPORTED void guard_record_stall_after(size_t milliseconds) {
  struct timeval delay = {.tv_sec = (time_t)(milliseconds / 1000), .tv_usec = (long)(milliseconds % 1000) * 1000};
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}
