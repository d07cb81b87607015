/* The guard is loaded into the probe that runs kernels. It is C because it works inside signal
 * handlers and on the kernel's own threads. probe/onnxruntime/run/guard.ts calls what is exported. */
#pragma once

#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define EXPORTED __attribute__((visibility("default")))

enum { STACK_DEPTH = 48, TEXT_SIZE = 32768 };

typedef struct {
  int depth;
  uintptr_t frames[STACK_DEPTH];
  /* Where the function of each frame starts. */
  uintptr_t functions[STACK_DEPTH];
} Stack;

typedef struct {
  size_t length;
  char characters[TEXT_SIZE];
} Text;

/* A list of these ends with one that has no name. */
typedef struct {
  const char *name;
  void *original, *replacement;
} Import;

/* imports.c */
void redirect_imports(const struct dl_phdr_info *module, const Import *imports);

/* stack.c */
void capture_stack(Stack *stack);
bool is_in_module(uintptr_t address);
bool is_guard(uintptr_t base);
void add_frames(Text *text, const Stack *stack);
const char *frames_as_text(const Stack *stack);

/* text.c */
void add_text(Text *text, const char *characters);
void add_quoted(Text *text, const char *characters);
void add_number(Text *text, int64_t number);
void add_truth(Text *text, bool truth);
Text *begin_record(const char *start);
void end_record(Text *text);

/* machine.c */
uintptr_t program_counter(const ucontext_t *context);
uintptr_t return_address(const ucontext_t *context);
bool was_write(const ucontext_t *context);
bool was_misaligned(int number, const siginfo_t *information, const ucontext_t *context);
/* Returns false on a machine that cannot trap after one instruction. */
bool set_stepping(ucontext_t *context, bool is_on);

/* Each of these returns whether the signal was its own, so that the thread can go on. */
bool handle_region_fault(uintptr_t address, bool is_write);
bool handle_traced_write(uintptr_t address, ucontext_t *context);
bool handle_step(ucontext_t *context);

/* regions.c */
uintptr_t page_size(void);

/* race.c */
void let_other_run(void);

/* throws.c */
void forget_throw(void);

/* calls.c */
void *replace_pointer(void **slot, void *replacement);
