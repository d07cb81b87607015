#include "module_changes.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "heap.h"
#include "journal.h"
#include "memory.h"
#include "runtime.h"
#include "signals.h"
#include "threads.h"
#include "variables.h"

Lock modules_lock;

static void read_segments(Module *module, const struct dl_phdr_info *info) {
  module->base = info->dlpi_addr;
  module->start = UINTPTR_MAX;
  for (int index = 0; index < info->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[index];
    uintptr_t start = module->base + segment->p_vaddr, end = start + segment->p_memsz;
    if (segment->p_type == PT_DYNAMIC) module->dynamic = (const void *)start;
    if (segment->p_type == PT_GNU_EH_FRAME) module->unwind_table = (const void *)start;
    if (segment->p_type == PT_GNU_RELRO) module->read_only_start = start, module->read_only_end = end;
    if (segment->p_type == PT_LOAD && start < module->start) module->start = start;
    if (segment->p_type == PT_LOAD && end > module->end) module->end = end;
  }
}

static void record_load(Module *module) {
  char resolved[PATH_MAX];
  const char *path = *module->name ? module->name : "/proc/self/exe";
  if (realpath(path, resolved)) path = resolved;
  read_status(path, &module->file);

  Event event;
  event_begin(&event, "load");
  event_text(&event, "path", path);
  event_number(&event, "base", (int64_t)module->base);
  event_number(&event, "start", (int64_t)module->start);
  event_number(&event, "end", (int64_t)module->end);
  event_number(&event, "permanent", module->is_permanent);
  event_end(&event);
}

static int note_module(struct dl_phdr_info *info, size_t size, void *is_first_look) {
  Module found = {.is_present = true, .is_permanent = *(bool *)is_first_look};
  read_segments(&found, info);
  Module *known = module_at((const void *)found.start);
  if (known && known->start == found.start && strcmp(known->name, info->dlpi_name) == 0) {
    known->is_present = true;
    return 0;
  }

  Module *module = take_memory(sizeof found + strlen(info->dlpi_name) + 1);
  if (!module) return 0;
  *module = found;
  module->name = strcpy((char *)(module + 1), info->dlpi_name);
  /* koffi's tables for arm64 misplace the saved registers, and the unwinder would follow them into a fault. */
  module->has_false_tables = strstr(module->name, "/koffi.node") != NULL;
  module->next = newest_module;
  record_load(module);
  note_heap_user(module);
  __atomic_store_n(&newest_module, module, __ATOMIC_RELEASE);
  return 0;
}

/* Both steps of an unload say what is left, since a late destructor may still clean up. */
static void record_departure(const char *type, const Module *module) {
  Event event;
  event_begin(&event, type);
  event_number(&event, "subject", (int64_t)module->start);
  add_handlers_in(&event, module);
  add_keys_in(&event, module);
  event_end(&event);
}

void module_is_going(Module *module) {
  if (!module->is_going) record_departure("unloading", module);
  module->is_going = true;
}

/* With its addresses kept empty, a stale pointer faults instead of running some newer library. */
static void reserve_addresses(const Module *module) {
  if (!value_in(remembered_variables(), "OPVET_RESERVE=")) return;
  void *wanted = (void *)module->start;
  size_t size = module->end - module->start;
  void *given = mmap(wanted, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (given != wanted && given != MAP_FAILED) munmap(given, size);
}

static void remove_absent_modules(void) {
  for (Module **link = &newest_module; *link;) {
    Module *module = *link;
    if (module->is_present) {
      link = &module->next;
      continue;
    }
    reserve_addresses(module);
    record_departure("unloaded", module);
    forget_runtime_in(module);
    __atomic_store_n(link, module->next, __ATOMIC_RELEASE);
  }
}

static int count_changes(struct dl_phdr_info *info, size_t size, void *changes) {
  *(unsigned long long *)changes = info->dlpi_adds + info->dlpi_subs;
  return 1;
}

void refresh_modules(void) {
  static unsigned long long changes_seen;
  /* If the lock cannot be had, the next call catches up. */
  if (!journal_is_open() || !try_lock(&modules_lock)) return;
  int saved_errno = errno;
  unsigned long long changes = 0;
  dl_iterate_phdr(count_changes, &changes);
  if (changes != changes_seen) {
    bool is_first_look = !newest_module;
    changes_seen = changes;
    if (is_first_look) record("start", NULL);
    for (Module *module = newest_module; module; module = module->next) module->is_present = false;
    dl_iterate_phdr(note_module, &is_first_look);
    remove_absent_modules();
  }
  unlock(&modules_lock);
  errno = saved_errno;
}
