#include "symbols.h"

#include <stdbool.h>
#include <string.h>

enum { HIDDEN_VERSION = 0x8000 };

typedef struct {
  uint32_t bucket_count, first_symbol, bloom_words, bloom_shift;
  ElfW(Addr) bloom[]; /* then the buckets, then the chains */
} GnuHashTable;

static uintptr_t dynamic_value(const ElfW(Dyn) *dynamic, ElfW(Sxword) tag) {
  for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
    if (dynamic->d_tag == tag) return dynamic->d_un.d_val;
  }
  return 0;
}

static const void *dynamic_table(uintptr_t base, const ElfW(Dyn) *dynamic, ElfW(Sxword) tag) {
  uintptr_t address = dynamic_value(dynamic, tag);
  /* The loader relocates these entries in place, unless the segment is read-only. */
  return (const void *)(address && address < base ? address + base : address);
}

void *find_export(uintptr_t base, const ElfW(Dyn) *dynamic, const char *name) {
  const GnuHashTable *table = dynamic_table(base, dynamic, DT_GNU_HASH);
  const ElfW(Sym) *symbols = dynamic_table(base, dynamic, DT_SYMTAB);
  const ElfW(Half) *versions = dynamic_table(base, dynamic, DT_VERSYM);
  const char *names = dynamic_table(base, dynamic, DT_STRTAB);
  if (!table || !table->bucket_count) return NULL;

  uint32_t hash = 5381;
  for (const char *letter = name; *letter; letter++) hash = hash * 33 + (unsigned char)*letter;
  const uint32_t *buckets = (const uint32_t *)(table->bloom + table->bloom_words);
  const uint32_t *chains = buckets + table->bucket_count;

  for (uint32_t index = buckets[hash % table->bucket_count]; index; index++) {
    const ElfW(Sym) *symbol = &symbols[index];
    bool is_default = !versions || !(versions[index] & HIDDEN_VERSION);
    if (symbol->st_shndx != SHN_UNDEF && is_default && strcmp(names + symbol->st_name, name) == 0) {
      return (void *)(base + symbol->st_value);
    }
    if (chains[index - table->first_symbol] & 1) break;
  }
  return NULL;
}

void **find_import(uintptr_t base, const ElfW(Dyn) *dynamic, const char *name) {
  /* Code that is compiled with -fno-plt has its calls in the second table. */
  static const ElfW(Sxword) tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  const ElfW(Sym) *symbols = dynamic_table(base, dynamic, DT_SYMTAB);
  const char *names = dynamic_table(base, dynamic, DT_STRTAB);
  for (size_t table = 0; table < sizeof tables / sizeof *tables; table++) {
    const ElfW(Rela) *entries = dynamic_table(base, dynamic, tables[table][0]);
    size_t count = dynamic_value(dynamic, tables[table][1]) / sizeof *entries;
    for (size_t index = 0; index < count; index++) {
      const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(entries[index].r_info)];
      if (strcmp(names + symbol->st_name, name) == 0) return (void **)(base + entries[index].r_offset);
    }
  }
  return NULL;
}

const struct link_map *own_map(void) {
  const struct link_map *map = _r_debug.r_map;
  while (map->l_ld != _DYNAMIC) map = map->l_next;
  return map;
}

/* The search ends among the libraries that the program started with, which never change. */
void *find_next_definition(void **cache, const char *name) {
  void *found = NULL;
  for (const struct link_map *map = own_map()->l_next; map && !found; map = map->l_next) {
    found = find_export(map->l_addr, map->l_ld, name);
  }
  __atomic_store_n(cache, found, __ATOMIC_RELAXED);
  return found;
}
