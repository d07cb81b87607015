/* Finds the code that last writes one element. Its page is made read-only, and each write to the
 * page is let through one instruction at a time. Where the processor cannot do that, the first
 * write to the page stands for it. */
#include <string.h>
#include <sys/mman.h>

#include "guard.h"

enum { MOST_STEPS = 50000, WIDEST_STORE = 64, WIDEST_ELEMENT = 16 };

static uintptr_t element, page;
static size_t element_size;
static unsigned char value_before[WIDEST_ELEMENT];
static int steps;
static Stack candidate, writer;

static void protect_page(int access) { mprotect((void *)page, page_size(), access); }

EXPORTED void guard_trace_element(uintptr_t address, size_t size) {
  element = address;
  element_size = size < WIDEST_ELEMENT ? size : WIDEST_ELEMENT;
  page = address & -page_size();
  steps = writer.depth = 0;
  protect_page(PROT_READ);
}

EXPORTED const char *guard_end_trace(void) {
  protect_page(PROT_READ | PROT_WRITE);
  page = 0;
  return frames_as_text(&writer);
}

bool handle_traced_write(uintptr_t address, ucontext_t *context) {
  if (!page || (address & -page_size()) != page || steps > 2 * MOST_STEPS) return false;
  protect_page(PROT_READ | PROT_WRITE);
  if (++steps > MOST_STEPS) return true;

  candidate.depth = 0;
  if (!set_stepping(context, true) || address - element < element_size) capture_stack(&writer);
  else if (element - address < WIDEST_STORE) capture_stack(&candidate);
  memcpy(value_before, (void *)element, element_size);
  return true;
}

bool handle_step(ucontext_t *context) {
  if (!page || steps == 0) return false;
  set_stepping(context, false);
  if (candidate.depth > 0 && memcmp(value_before, (void *)element, element_size) != 0) writer = candidate;
  protect_page(PROT_READ);
  return true;
}
