/* Call stacks, as the JSON of Frame[] in data/incident.ts. */
#include <link.h>
#include <string.h>
#include <unwind.h>

#include "guard.h"

typedef struct {
  uintptr_t address, base;
  const char *name;
} Lookup;

static int match_module(struct dl_phdr_info *module, size_t size, void *data) {
  Lookup *lookup = data;
  for (int index = 0; index < module->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
    uintptr_t start = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type != PT_LOAD || lookup->address - start >= segment->p_memsz) continue;
    lookup->base = module->dlpi_addr;
    lookup->name = module->dlpi_name;
    return 1;
  }
  return 0;
}

static Lookup look_up(uintptr_t address) {
  Lookup lookup = {.address = address};
  dl_iterate_phdr(match_module, &lookup);
  return lookup;
}

bool is_in_module(uintptr_t address) { return look_up(address).name != NULL; }

bool is_guard(uintptr_t base) { return base == look_up((uintptr_t)is_guard).base; }

typedef struct {
  Stack *stack;
  /* If set, the walk goes through koffi and ends at this function. */
  uintptr_t outermost;
  bool has_left_callback, has_arrived;
} Walk;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
  Walk *walk = data;
  Stack *stack = walk->stack;
  int is_exact; /* true of the frame that a signal interrupted */
  uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
  if (!is_exact) address--;

  Lookup module = look_up(address);
  uintptr_t function = _Unwind_GetRegionStart(context);
  walk->has_arrived = walk->has_left_callback && function == walk->outermost;
  if (!module.name || walk->has_arrived || stack->depth == STACK_DEPTH) return _URC_END_OF_STACK;
  /* Beyond koffi the frames are Opvet's own, and its tables for arm64 would lead the unwinder astray. */
  if (strstr(module.name, "/koffi.node")) {
    walk->has_left_callback = true;
    return walk->outermost ? _URC_NO_REASON : _URC_END_OF_STACK;
  }
  if (is_guard(module.base)) return _URC_NO_REASON;
  stack->frames[stack->depth] = address;
  stack->functions[stack->depth++] = function;
  return _URC_NO_REASON;
}

void extend_stack(Stack *stack) { _Unwind_Backtrace(add_frame, &(Walk){.stack = stack}); }

void extend_stack_from_callback(Stack *stack, uintptr_t outermost) {
  Stack longer = *stack;
  Walk walk = {.stack = &longer, .outermost = outermost};
  _Unwind_Backtrace(add_frame, &walk);
  if (walk.has_arrived) *stack = longer;
}

void capture_stack(Stack *stack) {
  /* Two of a kernel's threads may fill the same stack at once, so each counts in its own. */
  Stack own = {0};
  extend_stack(&own);
  *stack = own;
}

void add_frames(Text *text, const Stack *stack) {
  const char *separator = "";
  add_text(text, "[");
  for (int depth = 0; depth < stack->depth && text->length < TEXT_SIZE / 2; depth++) {
    Lookup module = look_up(stack->frames[depth]);
    /* The program itself has no name. */
    if (!module.name || !module.name[0]) continue;
    add_text(text, separator);
    add_text(text, "{\"module\":");
    add_quoted(text, module.name);
    add_text(text, ",\"offset\":");
    add_number(text, (int64_t)(module.address - module.base));
    add_text(text, "}");
    separator = ",";
  }
  add_text(text, "]");
}

/* Valid until the next call. */
const char *frames_as_text(const Stack *stack) {
  static Text text;
  text.length = 0;
  add_frames(&text, stack);
  return text.characters;
}

EXPORTED const char *guard_frames_of_address(uintptr_t address) {
  return frames_as_text(&(Stack){.depth = 1, .frames = {address}});
}
