#include "api_table.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "journal.h"
#include "symbols.h"

static const Module *runtime;
static int release;

void prepare_patching(const Module *module, int minor_release) {
  runtime = module;
  release = minor_release;
}

static bool write_slot(void **slot, void *value) {
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  uintptr_t page = (uintptr_t)slot / page_size * page_size;
  bool was_read_only =
      (uintptr_t)slot >= runtime->read_only_start && page + page_size <= runtime->read_only_end;
  if (was_read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) return false;
  *slot = value;
  if (was_read_only) mprotect((void *)page, page_size, PROT_READ);
  return true;
}

static void patch_slot(void **slot, void *recorder, void **original) {
  if (*slot == recorder) return;
  int saved_errno = errno;
  *original = *slot;
  if (recorder && !write_slot(slot, recorder)) record_gap("protected-runtime");
  errno = saved_errno;
}

void patch_table(void **table, const RuntimeCall *calls) {
  for (const RuntimeCall *call = calls; call->name; call++) {
    if (call->since <= release) patch_slot(&table[call->slot], call->recorder, call->original);
  }
}

void patch_import(const char *name, void *recorder, void **original) {
  void **slot = find_import(runtime->base, runtime->dynamic, name);
  /* Released builds bind everything at load. A slot that is not bound yet points into the runtime. */
  if (slot && !module_contains(runtime, *slot)) patch_slot(slot, recorder, original);
}
