/* Stands in a few slots of the runtime's OrtApi, to learn where a kernel's code is. The table is
 * changed in place, because the runtime hands its own to each kernel. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "guard.h"

enum { MOST_OUTPUTS = 64 };

typedef struct {
  void *object, *domain;
  char *name;
} Registered;

static void *(*create_status)(int, const char *);
static void *(*create_domain)(const char *, void **);
static void *(*add_operator)(void *, void *);
static void *(*get_input)(void *, size_t, void **);
static void *(*get_output)(void *, size_t, const int64_t *, size_t, void **);

/* Domains, which have a name, and operators, which have a domain. */
static Registered *registered;
static size_t registered_count, registered_room;

static bool is_noting;
static Stack input_call, output_calls[MOST_OUTPUTS];

void *replace_pointer(void **slot, void *replacement) {
  void *original = *slot;
  if (mprotect((void *)((uintptr_t)slot & -page_size()), page_size(), PROT_READ | PROT_WRITE) == 0) *slot = replacement;
  return original;
}

static void note_registered(Registered entry) {
  if (registered_count == registered_room) {
    Registered *larger = realloc(registered, (2 * registered_room + 64) * sizeof entry);
    if (!larger) return;
    registered = larger;
    registered_room = 2 * registered_room + 64;
  }
  registered[registered_count++] = entry;
}

static void *on_create_status(int code, const char *message) {
  forget_throw();
  return create_status(code, message);
}

static void *on_create_domain(const char *name, void **domain) {
  void *status = create_domain(name, domain);
  if (!status) note_registered((Registered){.object = *domain, .name = strdup(name)});
  return status;
}

static void *on_add_operator(void *domain, void *operator) {
  note_registered((Registered){.object = operator, .domain = domain});
  return add_operator(domain, operator);
}

static void *on_get_input(void *context, size_t index, void **value) {
  if (is_noting && input_call.depth == 0) capture_stack(&input_call);
  return get_input(context, index, value);
}

static void *on_get_output(void *context, size_t index, const int64_t *shape, size_t rank, void **value) {
  if (is_noting && index < MOST_OUTPUTS) capture_stack(&output_calls[index]);
  let_other_run();
  return get_output(context, index, shape, rank, value);
}

EXPORTED void guard_watch_calls(void **status, void **domain, void **add, void **input, void **output) {
  create_status = replace_pointer(status, on_create_status);
  create_domain = replace_pointer(domain, on_create_domain);
  add_operator = replace_pointer(add, on_add_operator);
  get_input = replace_pointer(input, on_get_input);
  get_output = replace_pointer(output, on_get_output);
}

/* The next OrtCustomOp that was added to a domain of this name, or to any for NULL. `cursor` starts at 0. */
EXPORTED void *guard_next_operator(const char *domain, size_t *cursor) {
  while (*cursor < registered_count) {
    size_t at = (*cursor)++;
    const Registered *operator = &registered[at];
    while (at > 0 && registered[at].object != operator->domain) at--;
    const char *name = registered[at].name;
    if (operator->domain && (!domain || (name && strcmp(name, domain) == 0))) return operator->object;
  }
  return NULL;
}

/* Unwinding takes time, so it is off while runs are timed. */
EXPORTED void guard_note_calls(int is_on) { is_noting = is_on; }

EXPORTED void guard_forget_calls(void) {
  input_call.depth = 0;
  for (int index = 0; index < MOST_OUTPUTS; index++) output_calls[index].depth = 0;
}

EXPORTED const char *guard_frames_of_input_call(void) { return frames_as_text(&input_call); }

EXPORTED const char *guard_frames_of_output_call(size_t index) {
  return index < MOST_OUTPUTS ? frames_as_text(&output_calls[index]) : "[]";
}

/* A debugger stops in guard_stop_here, and reads this. */
EXPORTED void *guard_kernel;

EXPORTED __attribute__((noinline)) void guard_stop_here(void) { __asm__ volatile("" ::: "memory"); }

EXPORTED void guard_announce_kernel(void *kernel) {
  guard_kernel = kernel;
  guard_stop_here();
}
