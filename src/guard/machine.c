/* What a signal's context says, on each kind of processor. */
#include "guard.h"

#if defined(__x86_64__)

enum { WRITE_FAULT = 0x2, TRAP_FLAG = 0x100 };

uintptr_t program_counter(const ucontext_t *context) { return (uintptr_t)context->uc_mcontext.gregs[REG_RIP]; }

/* Right after a call, the return address is on top of the stack. */
void undo_call(ucontext_t *context) {
  greg_t *registers = context->uc_mcontext.gregs;
  registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
  registers[REG_RSP] += sizeof(greg_t);
}

bool was_write(const ucontext_t *context) { return context->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT; }

/* An aligned vector load raises a general protection fault, which has no address. So does a wild pointer. */
bool was_misaligned(int number, const siginfo_t *information, const ucontext_t *context) {
  return number == SIGSEGV && information->si_code == SI_KERNEL;
}

bool set_stepping(ucontext_t *context, bool is_on) {
  greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
  *flags = is_on ? *flags | TRAP_FLAG : *flags & ~(greg_t)TRAP_FLAG;
  return true;
}

#elif defined(__aarch64__)

/* The kernel's struct esr_context, which is one of a list of records that each start this way. */
typedef struct {
  uint32_t magic, size;
  uint64_t syndrome;
} ContextRecord;

enum { SYNDROME_MAGIC = 0x45535201, WRITE_FAULT = 1 << 6 };

uintptr_t program_counter(const ucontext_t *context) { return context->uc_mcontext.pc; }

void undo_call(ucontext_t *context) { context->uc_mcontext.pc = context->uc_mcontext.regs[30] - sizeof(uint32_t); }

bool was_write(const ucontext_t *context) {
  for (const unsigned char *at = context->uc_mcontext.__reserved;;) {
    ContextRecord record;
    __builtin_memcpy(&record, at, sizeof record);
    if (record.size == 0) return false;
    if (record.magic == SYNDROME_MAGIC) return record.syndrome & WRITE_FAULT;
    at += record.size;
  }
}

bool was_misaligned(int number, const siginfo_t *information, const ucontext_t *context) {
  return number == SIGBUS && information->si_code == BUS_ADRALN;
}

bool set_stepping(ucontext_t *context, bool is_on) { return false; }

#else
#error "The guard knows the registers of x86-64 and arm64 only."
#endif
