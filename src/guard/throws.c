/* Notes where the last C++ exception was thrown. The runtime catches what leaves a kernel and
 * returns an error, and by then the stack is gone. */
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

static int watch_module(struct dl_phdr_info *module, size_t size, void *plugin) {
  if (!strstr(module->dlpi_name, "libstdc++") && !strstr(module->dlpi_name, "libc++") && strcmp(module->dlpi_name, plugin))
    return 0;
  redirect_imports(module, (Import[]){{"_Unwind_RaiseException", _Unwind_RaiseException, on_raise}, {0}});
  return 0;
}

/* Every throw goes through the unwinder, from the C++ library or from the plugin's own copy of that. */
EXPORTED void guard_watch_throws(const char *plugin) { dl_iterate_phdr(watch_module, (void *)plugin); }
