/* Sends a loaded module's calls of other modules' functions to the guard. */
#include <string.h>

#include "guard.h"

/* glibc adds the module's base to the addresses in a dynamic section, unless that is read-only. */
static uintptr_t dynamic_value(const ElfW(Dyn) *entry, int tag) {
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

static void redirect(uintptr_t base, const ElfW(Dyn) *dynamic, int table_tag, int size_tag, const Import *imports) {
  const ElfW(Rela) *table = (void *)dynamic_value(dynamic, table_tag);
  const ElfW(Sym) *symbols = (void *)dynamic_value(dynamic, DT_SYMTAB);
  const char *names = (void *)dynamic_value(dynamic, DT_STRTAB);
  if ((uintptr_t)table <= base) return;
  for (size_t index = 0, count = dynamic_value(dynamic, size_tag) / sizeof *table; index < count; index++) {
    size_t symbol = ELF64_R_SYM(table[index].r_info);
    if (!symbol || symbols[symbol].st_shndx != SHN_UNDEF) continue;
    void **slot = (void **)(base + table[index].r_offset);
    for (const Import *import = imports; import->name; import++) {
      /* A slot for calls may not be bound yet. Any other may be a variable that has been set since. */
      bool is_intact = table_tag == DT_JMPREL || *slot == import->original;
      if (import->original && is_intact && strcmp(names + symbols[symbol].st_name, import->name) == 0)
        replace_pointer(slot, import->replacement);
    }
  }
}

void redirect_imports(const struct dl_phdr_info *module, const Import *imports) {
  for (int index = 0; index < module->dlpi_phnum; index++) {
    if (module->dlpi_phdr[index].p_type != PT_DYNAMIC) continue;
    const ElfW(Dyn) *dynamic = (void *)(module->dlpi_addr + module->dlpi_phdr[index].p_vaddr);
    redirect(module->dlpi_addr, dynamic, DT_JMPREL, DT_PLTRELSZ, imports);
    redirect(module->dlpi_addr, dynamic, DT_RELA, DT_RELASZ, imports);
  }
}
