/* A program that uses an operator library, with two bugs for Opvet to find.
 * Usage: host LIBONNXRUNTIME PLUGIN MODEL */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "ort_abi.h"

static const OrtApi *ort;

static void check(OrtStatus *status) {
  if (!status) return;
  fprintf(stderr, "%s\n", ort->GetErrorMessage(status));
  exit(1);
}

static void load_model(const char *plugin, const char *model) {
  OrtEnv *env;
  check(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "host", &env));
  check(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "host", &env));

  OrtSessionOptions *options;
  OrtSession *session;
  void *library;
  check(ort->CreateSessionOptions(&options));
  check(ort->RegisterCustomOpsLibrary(options, plugin, &library));
  check(ort->CreateSession(env, model, options, &session));
  ort->ReleaseSessionOptions(options);

  dlclose(library);
  ort->ReleaseSession(session);
  ort->ReleaseEnv(env);
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: host LIBONNXRUNTIME PLUGIN MODEL\n");
    return 2;
  }
  setenv("ORT_DISABLE_TELEMETRY", "1", 1);
  void *runtime = dlopen(argv[1], RTLD_NOW);
  const OrtApiBase *(*get_base)(void) = runtime ? dlsym(runtime, "OrtGetApiBase") : NULL;
  ort = get_base ? get_base()->GetApi(ORT_API_VERSION) : NULL;
  if (!ort) {
    fprintf(stderr, "%s is not ONNX Runtime 1.16 or later\n", argv[1]);
    return 2;
  }
  load_model(argv[2], argv[3]);
  return 0;
}
