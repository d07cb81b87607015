// CreateEnv twice, ReleaseEnv once: the Env outlives the backend whose join hook its teardown calls.
#include <pthread.h>
#include "host.h"
static OrtEnv *env;
static OrtCustomThreadHandle spawn(void *unused, OrtThreadWorkerFn work, void *arg) {
  pthread_t thread;
  pthread_create(&thread, NULL, (void *(*)(void *))work, arg);
  return (OrtCustomThreadHandle)thread;
}
static void join(OrtCustomThreadHandle thread) { pthread_join((pthread_t)thread, NULL); SAY("pool thread joined"); }
void backend_start(void) {
  OrtThreadingOptions *pools;
  OK(ort->CreateThreadingOptions(&pools));
  OK(ort->SetGlobalIntraOpNumThreads(pools, 2));
  OK(ort->SetGlobalInterOpNumThreads(pools, 1));
  OK(ort->SetGlobalCustomCreateThreadFn(pools, spawn));
  OK(ort->SetGlobalCustomJoinThreadFn(pools, join));
  OK(ort->CreateEnvWithGlobalThreadPools(ORT_LOGGING_LEVEL_ERROR, "backend", pools, &env));
  ort->ReleaseThreadingOptions(pools);
#ifndef FIXED
  OK(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "backend", &env)); // BUG
#endif
}
void backend_stop(void) { ort->ReleaseEnv(env); }
