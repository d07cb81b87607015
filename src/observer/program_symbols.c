/* With raw system calls, since a sanitizer has replaced the C library's. */
#include "program_symbols.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool lies_within(const ElfW(Shdr) *section, size_t size) {
  return section->sh_offset <= size && section->sh_size <= size - section->sh_offset;
}

static uintptr_t offset_of(const char *file, size_t size, const char *name) {
  const ElfW(Ehdr) *header = (const void *)file;
  if (header->e_shoff > size || header->e_shnum > (size - header->e_shoff) / sizeof(ElfW(Shdr))) return 0;
  const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
  size_t length = strlen(name) + 1;

  for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB || table->sh_link >= header->e_shnum) continue;
    const ElfW(Shdr) *names = &sections[table->sh_link];
    if (!lies_within(table, size) || !lies_within(names, size)) continue;
    const ElfW(Sym) *symbols = (const void *)(file + table->sh_offset);
    for (size_t index = 0; index < table->sh_size / sizeof *symbols; index++) {
      size_t start = symbols[index].st_name;
      if (start + length <= names->sh_size && strcmp(file + names->sh_offset + start, name) == 0) {
        return symbols[index].st_value;
      }
    }
  }
  return 0;
}

static bool contains(const char *file, size_t size, const char *text) {
  size_t length = strlen(text);
  for (size_t at = 0; at + length <= size; at++) {
    if (file[at] == *text && strncmp(file + at, text, length) == 0) return true;
  }
  return false;
}

ProgramSearch search_program(const char *symbol, const char *text) {
  ProgramSearch found = {0};
  long descriptor = syscall(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return found;
  size_t size = (size_t)syscall(SYS_lseek, descriptor, 0L, SEEK_END);
  const char *file = (const char *)syscall(SYS_mmap, NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0L);
  syscall(SYS_close, descriptor);
  if (file == MAP_FAILED) return found;
  found.offset = offset_of(file, size, symbol);
  found.has_text = found.offset || contains(file, size, text);
  syscall(SYS_munmap, file, size);
  return found;
}
