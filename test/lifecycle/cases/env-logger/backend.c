// CreateEnv twice, ReleaseEnv once: the next user inherits an Env whose logger has been unloaded.
// -DALLOCATOR leaves a registered allocator behind instead.
#include "host.h"
static OrtEnv *env;
static OrtMemoryInfo *memory;
static void log_line(void *p, OrtLoggingLevel l, const char *c, const char *id, const char *at, const char *text) {}
static void *take(OrtAllocator *a, size_t n) { return aligned_alloc(64, (n + 63) / 64 * 64); }
static void give(OrtAllocator *a, void *p) { free(p); }
static const OrtMemoryInfo *info(const OrtAllocator *a) { return memory; }
static OrtAllocator allocator = {14, take, give, info};
void backend_start(void) {
#ifdef ALLOCATOR
  OK(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "backend", &env));
  OK(ort->CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &memory));
  OK(ort->RegisterAllocator(env, &allocator));
#else
  OK(ort->CreateEnvWithCustomLogger(log_line, NULL, ORT_LOGGING_LEVEL_INFO, "backend", &env));
#endif
#ifndef FIXED
  OK(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "backend", &env)); // BUG
#endif
}
void backend_stop(void) { ort->ReleaseEnv(env); ort->ReleaseMemoryInfo(memory); }
