/* Symbol lookup without dlsym, which allocates, takes the loader's lock and clears dlerror. */
#pragma once
#include <link.h>
#include <stdint.h>

/* Marks a function that takes the place of the C library's. */
#define INTERPOSED __attribute__((visibility("default")))

/* The definition of `function` that the program would have had without the observer. */
#define NEXT(function) \
  __extension__({ static void *cache; (__typeof__(&function))next_definition(&cache, #function); })

/* The loader's record of the observer itself. */
const struct link_map *own_map(void);

void *find_next_definition(void **cache, const char *name);

/* Inline, since every malloc and free comes through here. */
static inline void *next_definition(void **cache, const char *name) {
  void *found = __atomic_load_n(cache, __ATOMIC_RELAXED);
  return __builtin_expect(found != 0, 1) ? found : find_next_definition(cache, name);
}

/* The default version of a symbol that a module defines, or NULL. */
void *find_export(uintptr_t base, const ElfW(Dyn) *dynamic, const char *name);

/* Where the loader puts the address of a function that a module calls in another, or NULL. */
void **find_import(uintptr_t base, const ElfW(Dyn) *dynamic, const char *name);

/* The C library has this, but none of its headers declares it. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
