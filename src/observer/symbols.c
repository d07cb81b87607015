#include "symbols.h"

#include <stdbool.h>
#include <string.h>

enum { HIDDEN_VERSION = 0x8000 };

typedef struct {
  uint32_t bucket_count, first_symbol, bloom_words, bloom_shift;
  ElfW(Addr) bloom[]; /* then the buckets, then the chains */
} GnuHashTable;

static const void *dynamic_table(uintptr_t base, const ElfW(Dyn) *dynamic, ElfW(Sxword) tag) {
  for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
    if (dynamic->d_tag != tag) continue;
    /* The loader relocates these entries in place, unless the segment is read-only. */
    uintptr_t address = dynamic->d_un.d_ptr;
    return (const void *)(address < base ? address + base : address);
  }
  return NULL;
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

/* The search ends among the libraries that the program started with, which never change. */
void *next_definition(void **cache, const char *name) {
  void *found = __atomic_load_n(cache, __ATOMIC_RELAXED);
  if (found) return found;

  const struct link_map *map = _r_debug.r_map;
  while (map->l_ld != _DYNAMIC) map = map->l_next;
  for (map = map->l_next; map && !found; map = map->l_next) {
    found = find_export(map->l_addr, map->l_ld, name);
  }
  __atomic_store_n(cache, found, __ATOMIC_RELAXED);
  return found;
}
