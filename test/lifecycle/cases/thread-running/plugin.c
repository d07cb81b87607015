// A thread started by the plugin is still inside it at unload. -DPAUSE_US=9000000 hides the crash.
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>
#ifndef PAUSE_US
#define PAUSE_US 2000
#endif
static pthread_t thread;
static atomic_int started, stopping;
static void *heartbeat(void *unused) { started = 1; while (!stopping) usleep(PAUSE_US); return NULL; }
__attribute__((constructor)) static void start(void) {
  pthread_create(&thread, NULL, heartbeat, NULL); // BUG
  while (!started) usleep(1000);
}
#ifdef FIXED
__attribute__((destructor)) static void stop(void) { stopping = 1; pthread_join(thread, NULL); }
#endif
#include "op.h"
