/* The guard is loaded into the probe, to place crashes and to watch kernels. It is C because it works
 * inside signal handlers and on a plugin's own threads. The probe's two guard.ts call what is exported. */
#pragma once

#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define EXPORTED __attribute__((visibility("default")))

enum { STACK_DEPTH = 48, TEXT_SIZE = 32768, SPARE_STACK_SIZE = 256 * 1024 };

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
/* Adds each frame as it finds it, so a fault on the way loses none. */
void extend_stack(Stack *stack);
/* For a thread that waits in a callback. It adds nothing unless it gets as far as the function `outermost`. */
void extend_stack_from_callback(Stack *stack, uintptr_t outermost);
bool is_in_module(uintptr_t address);
bool is_guard(uintptr_t base);
void add_frames(Text *text, const Stack *stack);
const char *frames_as_text(const Stack *stack);

/* crash.c */
/* To be called on the main thread. */
void expect_crashes(void);
void record_signal(const char *cause, const Stack *stack);
void record_crash(int number, const siginfo_t *information, ucontext_t *context);

/* text.c */
void add_text(Text *text, const char *characters);
void add_quoted(Text *text, const char *characters);
void add_number(Text *text, int64_t number);
void add_truth(Text *text, bool truth);
Text *begin_record(const char *start);
void end_record(Text *text);

/* machine.c */
uintptr_t program_counter(const ucontext_t *context);
/* Moves a thread that has called a bad address back into its call, from where it can be unwound. */
void undo_call(ucontext_t *context);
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
