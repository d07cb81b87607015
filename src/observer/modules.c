#include "modules.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

Module *newest_module;

/* The kernel leaves the gaps between an older loader's segments free, and libraries land in them. */
Module *module_at(const void *address) {
  Module *innermost = NULL;
  for (Module *module = __atomic_load_n(&newest_module, __ATOMIC_ACQUIRE); module; module = module->next) {
    if (module_contains(module, address) && (!innermost || module->start > innermost->start)) {
      innermost = module;
    }
  }
  return innermost;
}

bool read_status(const char *path, struct stat *status) {
  /* The C library's stat is newer than glibc 2.28. */
  return syscall(SYS_newfstatat, AT_FDCWD, path, status, 0) == 0;
}

Module *module_named(const char *name) {
  struct stat file;
  bool has_file = strrchr(name, '/') && read_status(name, &file);
  for (Module *module = newest_module; module; module = module->next) {
    const char *slash = strrchr(module->name, '/');
    if (strcmp(module->name, name) == 0 || (slash && strcmp(slash + 1, name) == 0)) return module;
    if (has_file && file.st_ino == module->file.st_ino && file.st_dev == module->file.st_dev) return module;
  }
  return NULL;
}
