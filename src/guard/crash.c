/* Journals the call stack of the signal that ends the process. */
#include <pthread.h>
#include <setjmp.h>
#include <unistd.h>

#include "guard.h"
#include "old_glibc.h"

/* No system maps anything below this, so it is a null pointer with an offset. */
enum { NULL_RANGE = 4096 };
/* How long a thread leaves it to another to end the process. */
enum { PATIENCE_SECONDS = 2 };

static pid_t probe;
static pthread_t main_thread;
static volatile pthread_t calling_thread;
static uintptr_t shape_inference;

static struct {
  bool has_begun;
  const char *cause;
  Stack stack;
  volatile pthread_t unwinding, handed_to;
  sigjmp_buf on_damage;
} crash;

EXPORTED void guard_know_shape_inference(uintptr_t function) { shape_inference = function; }

void expect_crashes(void) {
  /* For code that overflows its stack. */
  static char spare_stack[SPARE_STACK_SIZE];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  probe = getpid();
  main_thread = pthread_self();
}

/* The probe calls an entry point through this, on a thread of Node's pool, and one at a time. None
 * takes more than six integers or pointers, and those that it does not take are ignored. */
EXPORTED void *guard_call(void *(*entry)(void *, void *, void *, void *, void *, void *), void *first, void *second,
                          void *third, void *fourth, void *fifth, void *sixth) {
  static char spare_stack[SPARE_STACK_SIZE];
  stack_t earlier;
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, &earlier);
  calling_thread = pthread_self();
  void *result = entry(first, second, third, fourth, fifth, sixth);
  calling_thread = 0;
  sigaltstack(&earlier, NULL);
  return result;
}

void record_signal(const char *cause, const Stack *stack) {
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

static void unwind_crash(ucontext_t *context) {
  if (!is_in_module(program_counter(context))) undo_call(context);
  extend_stack(&crash.stack);
}

static void unwind_caller(ucontext_t *context) { extend_stack_from_callback(&crash.stack, (uintptr_t)guard_call); }

/* The unwinder faults on a damaged stack. The frames until then are kept, and so is the first signal. */
static void record_unwound(void (*unwind)(ucontext_t *), ucontext_t *context) {
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  sigaddset(&faults, SIGBUS);
  if (sigsetjmp(crash.on_damage, true) == 0) {
    crash.unwinding = pthread_self();
    sigprocmask(SIG_UNBLOCK, &faults, NULL);
    unwind(context);
    sigprocmask(SIG_BLOCK, &faults, NULL);
  }
  crash.unwinding = 0;
  record_signal(crash.cause, &crash.stack);
}

static const char *cause_of(int number, const siginfo_t *information, const ucontext_t *context) {
  if (was_misaligned(number, information, context)) return "alignment";
  bool is_null = number == SIGSEGV && information->si_code > 0 && (uintptr_t)information->si_addr < NULL_RANGE;
  return is_null ? "null" : "other";
}

static void record_first(int number, const siginfo_t *information, ucontext_t *context) {
  crash.cause = cause_of(number, information, context);
  record_unwound(unwind_crash, context);

  /* The main thread answers the plugin's calls to its host, so the rest of this stack is on the caller's thread. */
  pthread_t caller = calling_thread;
  if (!caller || pthread_self() != main_thread) return;
  crash.handed_to = caller;
  if (pthread_kill(caller, number) == 0) sleep(PATIENCE_SECONDS);
}

void record_crash(int number, const siginfo_t *information, ucontext_t *context) {
  /* A process that the plugin forked has the journal too. */
  if (getpid() != probe) return;
  if (crash.unwinding == pthread_self()) siglongjmp(crash.on_damage, 1);
  if (crash.handed_to == pthread_self()) record_unwound(unwind_caller, context);
  else if (__atomic_test_and_set(&crash.has_begun, __ATOMIC_ACQUIRE)) sleep(PATIENCE_SECONDS);
  else record_first(number, information, context);
}
