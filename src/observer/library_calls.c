/* Watches libraries being opened, initialised, searched and closed. */
#include <dlfcn.h>
#include <string.h>

#include "journal.h"
#include "module_changes.h"
#include "runtime.h"
#include "symbols.h"

/* How many calls to dlclose this thread is inside. A destructor may close another library. */
static __thread int closing_depth;

/* A library's _init calls this, if anyone defines it, after relocation and before its constructors. */
INTERPOSED void __gmon_start__(void) {
  refresh_modules();
  const Module *module = module_at(__builtin_return_address(0));
  if (module) watch_if_runtime(module);
}

/* A library calls this near the end of its destructors: at exit, or when it is really unloaded. */
INTERPOSED void __cxa_finalize(void *library) {
  NEXT(__cxa_finalize)(library);
  Module *module = closing_depth > 0 ? module_at(library) : NULL;
  if (module) module_is_going(module);
}

/* A glibc handle is the library's link map. */
static const void *address_in(void *handle) { return ((const struct link_map *)handle)->l_ld; }

static bool file_has_changed(const Module *module) {
  struct stat now;
  const struct stat *then = &module->file;
  if (!read_status(module->name, &now)) return false;
  return now.st_ino != then->st_ino || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

__attribute__((noinline)) static void note_open(const char *name, int flags) {
  refresh_modules();
  if (!name || !journal_is_open()) return;
  Event event;
  event_begin(&event, "open");
  const Module *module = module_named(name);
  event_number(&event, "subject", module ? (int64_t)module->start : 0);
  event_number(&event, "changed", module && !(flags & RTLD_NOLOAD) && file_has_changed(module));
  event_number(&event, "pins", (flags & RTLD_NODELETE) != 0);
  event_end_with_stack(&event);
}

/* What an MXNet host asks an extension for, and can never give back. */
static bool is_registry_function(const char *name) {
  static const char *const prefixes[] = {"_opReg", "_partReg", "_passReg"};
  for (size_t index = 0; index < sizeof prefixes / sizeof *prefixes; index++) {
    if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0) return true;
  }
  return false;
}

__attribute__((noinline)) static void note_lookup(void *handle, const char *name) {
  /* Sanitizers and allocators make these lookups before they can serve the calls below. */
  if (handle == RTLD_NEXT || handle == RTLD_DEFAULT) return;
  /* A library that was linked without the start files has no _init to announce it. */
  if (!module_at(address_in(handle))) refresh_modules();
  if (is_registry_function(name)) record_hold("registry", address_in(handle), address_in(handle));
}

/* These two must end in a jump. The loader takes RUNPATH, $ORIGIN and RTLD_NEXT from the return
 * address, which has to stay the caller's. */

INTERPOSED void *dlopen(const char *name, int flags) {
  note_open(name, flags);
  return NEXT(dlopen)(name, flags);
}

INTERPOSED void *dlsym(void *handle, const char *name) {
  note_lookup(handle, name);
  return NEXT(dlsym)(handle, name);
}

INTERPOSED int dlclose(void *handle) {
  refresh_modules();
  const void *library = address_in(handle);
  record("close", library);
  closing_depth++;
  int result = NEXT(dlclose)(handle);
  closing_depth--;
  refresh_modules();
  record("closed", library);
  return result;
}
