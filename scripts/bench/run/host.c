/* host LIBRARY MODEL RUNS: prints the median microseconds of a run on three floats. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "onnxruntime_c_api.h"
#define MUST(call) do { if (call) abort(); } while (0)

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static int ascending(const void *one, const void *other) {
  return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

int main(int count, char **arguments) {
  const OrtApi *api = OrtGetApiBase()->GetApi(16);
  OrtEnv *env;
  OrtSessionOptions *options;
  OrtSession *session;
  OrtMemoryInfo *memory;
  OrtValue *input;
  float values[] = {1, 2, 3};
  int64_t shape[] = {3};
  const char *input_name = "x", *output_name = "y";
  MUST(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "host", &env));
  MUST(api->CreateSessionOptions(&options));
  MUST(api->RegisterCustomOpsLibrary_V2(options, arguments[1]));
  MUST(api->CreateSession(env, arguments[2], options, &session));
  MUST(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
  MUST(api->CreateTensorWithDataAsOrtValue(memory, values, sizeof values, shape, 1, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &input));

  int runs = atoi(arguments[3]);
  double times[runs];
  for (int run = 0; run < runs; run++) {
    OrtValue *output = NULL;
    double start = now();
    MUST(api->Run(session, NULL, &input_name, (const OrtValue *const *)&input, 1, &output_name, 1, &output));
    times[run] = now() - start;
    api->ReleaseValue(output);
  }
  qsort(times, runs, sizeof *times, ascending);
  printf("%f\n", times[runs / 2]);

  api->ReleaseValue(input);
  api->ReleaseMemoryInfo(memory);
  api->ReleaseSession(session);
  api->ReleaseSessionOptions(options);
  api->ReleaseEnv(env);
}
