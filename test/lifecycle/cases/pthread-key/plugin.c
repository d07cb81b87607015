// A pthread key's destructor lives in the plugin, and a thread holding a value exits after the unload.
#include <pthread.h>
#include <stdlib.h>
static pthread_key_t key;
static void *context; // one worker only, to keep this short
static void drop_context(void *p) { free(p); context = NULL; }
__attribute__((constructor)) static void start(void) { pthread_key_create(&key, drop_context); } // BUG
#ifdef FIXED
__attribute__((destructor)) static void stop(void) { pthread_key_delete(key); free(context); }
#endif
#define ON_COMPUTE() if (!pthread_getspecific(key)) pthread_setspecific(key, context = malloc(64))
#include "op.h"
