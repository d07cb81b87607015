/* Unwinds with a private copy of the compiler's unwinder. backtrace() would load the system's
 * libgcc_s, which the program would then be given in place of its own. */
#include "stack.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include "modules.h"

/* More than the C and C++ libraries put between two frames of a plugin, as in std::call_once. */
enum { MOST_FRAMES_BETWEEN = 3 };

typedef struct {
  Stack *stack;
  size_t most_frames;
  bool ends_after_heap_user;
} Walk;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
  Walk *walk = data;
  Stack *stack = walk->stack;
  int is_exact; /* true of the frame that a signal interrupted */
  uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
  if (!is_exact) address--;

  const Module *module = module_at((const void *)address);
  if (!module) return _URC_END_OF_STACK;
  if (!module_contains(module, (const void *)add_frame)) stack->frames[stack->depth++] = address;
  if (walk->ends_after_heap_user && module->is_heap_user) walk->most_frames = stack->depth + MOST_FRAMES_BETWEEN + 1;
  bool has_room = stack->depth < STACK_DEPTH && stack->depth < walk->most_frames;
  return has_room && !module->has_false_tables ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void walk_stack(Stack *stack, bool ends_after_heap_user) {
  Walk walk = {stack, STACK_DEPTH, ends_after_heap_user};
  stack->depth = 0;
  /* The unwinder aborts if it cannot find its own tables. */
  if (module_at((const void *)add_frame)) _Unwind_Backtrace(add_frame, &walk);
}

void capture_stack(Stack *stack) { walk_stack(stack, false); }

void capture_heap_users_stack(Stack *stack) { walk_stack(stack, true); }

bool read_safely(void *into, const void *from, size_t size) {
  int saved_errno = errno;
  struct iovec local = {into, size}, remote = {(void *)from, size};
  long count = syscall(SYS_process_vm_readv, syscall(SYS_getpid), &local, 1, &remote, 1, 0);
  errno = saved_errno;
  return count == (long)size;
}

/* Where it has no tables the unwinder reads the code, and a false return address has none to read.
 * Given any other tables it hands that frame to add_frame, which ends the walk. */
const void *__real__Unwind_Find_FDE(void *address, void *bases);

const void *__wrap__Unwind_Find_FDE(void *address, void *bases) {
  return __real__Unwind_Find_FDE(module_at(address) ? address : (void *)add_frame, bases);
}

/* The linker gives the unwinder the functions below in place of the C library's, whose current
 * versions are newer than glibc 2.28. */

/* The start of glibc's struct dl_find_object. */
typedef struct {
  unsigned long long flags;
  uintptr_t start, end;
  const void *link_map, *unwind_table;
} FoundObject;

int __wrap__dl_find_object(void *address, FoundObject *found) {
  const Module *module = module_at(address);
  if (!module) return -1;
  *found = (FoundObject){.start = module->start, .end = module->end, .unwind_table = module->unwind_table};
  return 0;
}

/* The unwinder's one routine fills a table with constants, so running it twice does no harm. */
int __wrap_pthread_once(int *has_run, void (*routine)(void)) {
  if (!__atomic_load_n(has_run, __ATOMIC_ACQUIRE)) routine();
  __atomic_store_n(has_run, 1, __ATOMIC_RELEASE);
  return 0;
}

/* Never called: the unwinder only looks at its address, to learn that there are threads. */
void __wrap___pthread_key_create(void) {}
