/* Notes where the last C++ exception was thrown. The runtime catches what leaves a kernel and
 * returns an error, and by then the stack is gone. */
#include <link.h>
#include <string.h>
#include <unwind.h>

#include "guard.h"

static Stack last_throw;

void forget_throw(void) { last_throw.depth = 0; }

/* Forgets it too. */
EXPORTED const char *guard_frames_of_throw(void) {
  const char *frames = frames_as_text(&last_throw);
  forget_throw();
  return frames;
}

static _Unwind_Reason_Code on_raise(struct _Unwind_Exception *exception) {
  capture_stack(&last_throw);
  return _Unwind_RaiseException(exception);
}

/* glibc adds the module's base to the addresses in a dynamic section, unless that is read-only. */
static uintptr_t dynamic_value(const ElfW(Dyn) *entry, int tag) {
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

static void redirect(uintptr_t base, const ElfW(Dyn) *dynamic, int table_tag, int size_tag) {
  const ElfW(Rela) *table = (void *)dynamic_value(dynamic, table_tag);
  const ElfW(Sym) *symbols = (void *)dynamic_value(dynamic, DT_SYMTAB);
  const char *names = (void *)dynamic_value(dynamic, DT_STRTAB);
  if ((uintptr_t)table <= base) return;
  for (size_t index = 0; index < dynamic_value(dynamic, size_tag) / sizeof *table; index++) {
    size_t symbol = ELF64_R_SYM(table[index].r_info);
    if (symbol && symbols[symbol].st_shndx == SHN_UNDEF &&
        strcmp(names + symbols[symbol].st_name, "_Unwind_RaiseException") == 0)
      replace_pointer((void **)(base + table[index].r_offset), on_raise);
  }
}

static int watch_module(struct dl_phdr_info *module, size_t size, void *plugin) {
  if (!strstr(module->dlpi_name, "libstdc++") && !strstr(module->dlpi_name, "libc++") && strcmp(module->dlpi_name, plugin))
    return 0;
  for (int index = 0; index < module->dlpi_phnum; index++) {
    if (module->dlpi_phdr[index].p_type != PT_DYNAMIC) continue;
    const ElfW(Dyn) *dynamic = (void *)(module->dlpi_addr + module->dlpi_phdr[index].p_vaddr);
    redirect(module->dlpi_addr, dynamic, DT_JMPREL, DT_PLTRELSZ);
    redirect(module->dlpi_addr, dynamic, DT_RELA, DT_RELASZ);
  }
  return 0;
}

/* Every throw goes through the unwinder, from the C++ library or from the plugin's own copy of that. */
EXPORTED void guard_watch_throws(const char *plugin) { dl_iterate_phdr(watch_module, (void *)plugin); }
