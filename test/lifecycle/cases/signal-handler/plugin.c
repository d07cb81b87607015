// A signal handler installed by the plugin is still installed after the unload.
#include <signal.h>
static struct sigaction previous;
static void on_resize(int number) {}
__attribute__((constructor)) static void start(void) {
  sigaction(SIGWINCH, &(struct sigaction){.sa_handler = on_resize}, &previous); // BUG
}
#ifdef FIXED
__attribute__((destructor)) static void stop(void) { sigaction(SIGWINCH, &previous, 0); }
#endif
#include "op.h"
