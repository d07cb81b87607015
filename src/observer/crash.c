#include "crash.h"

#include <ucontext.h>
#include <unistd.h>

#include "journal.h"
#include "modules.h"
#include "stack.h"

#if defined(__x86_64__)

static uintptr_t program_counter(const mcontext_t *machine) { return (uintptr_t)machine->gregs[REG_RIP]; }

/* Right after a call, the return address is on top of the stack. */
static void return_to_caller(mcontext_t *machine) {
  read_safely(&machine->gregs[REG_RIP], (const void *)machine->gregs[REG_RSP], sizeof(greg_t));
  machine->gregs[REG_RIP]--;
  machine->gregs[REG_RSP] += sizeof(greg_t);
}

#elif defined(__aarch64__)

static uintptr_t program_counter(const mcontext_t *machine) { return machine->pc; }

static void return_to_caller(mcontext_t *machine) { machine->pc = machine->regs[30] - 1; }

#else
#error "The observer knows the registers of x86-64 and arm64 only."
#endif

static bool is_in_module(const mcontext_t *machine) {
  return module_at((const void *)program_counter(machine)) != NULL;
}

static void record_stack(mcontext_t *machine) {
  const mcontext_t original = *machine;
  const Module *module = module_at((const void *)program_counter(machine));
  /* Unmapped code has no unwind tables, but its caller may have. */
  if (!module || module->is_going) return_to_caller(machine);
  if (is_in_module(machine)) record("crash-stack", NULL);
  *machine = original;
}

void record_crash(int number, siginfo_t *information, void *context) {
  mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
  bool is_fault = information->si_code > 0;

  /* This goes first and alone, in case the stack is too damaged to unwind. */
  Event event;
  event_begin(&event, "crash");
  event_number(&event, "signal", number);
  event_number(&event, "parent", getppid());
  event_address(&event, "code", (const void *)program_counter(machine));
  event_address(&event, "data", is_fault ? information->si_addr : NULL);
  event_end(&event);
  record_stack(machine);

  /* A fault happens again on return, now with the default action. A signal that was sent does not. */
  if (!is_fault) raise(number);
}
