/* The executable and the libraries that are mapped now. */
#pragma once
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct Module {
  struct Module *next;
  uintptr_t base, start, end;
  uintptr_t read_only_start, read_only_end; /* data that the loader protects after relocating it */
  const ElfW(Dyn) *dynamic;
  const void *unwind_table;
  const char *name; /* as the loader knows it */
  struct stat file; /* as it was when loaded */
  bool is_permanent; /* the program started with it */
  bool is_heap_user; /* see heap.h */
  bool has_false_tables; /* for unwinding */
  bool is_present, is_going;
} Module;

/* The head of the list. Only module_changes.c writes to it. */
extern Module *newest_module;

static inline bool module_contains(const Module *module, const void *address) {
  return (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}

/* Takes no lock, so it is safe in a signal handler. A Module's memory is never freed. */
Module *module_at(const void *address);

bool read_status(const char *path, struct stat *status);

/* The module that the loader would give again for `name`, which it knows by name or by file. */
Module *module_named(const char *name);
