// An on_exit callback outlives the plugin. One given to atexit runs when the plugin is unloaded.
#include <stdlib.h>
#ifdef FIXED
static void flush(void) {}
__attribute__((constructor)) static void start(void) { atexit(flush); }
#else
static void flush(int status, void *unused) {}
__attribute__((constructor)) static void start(void) { on_exit(flush, NULL); } // BUG
#endif
#include "op.h"
