/* A Triton backend that owns an ONNX Runtime Env. It starts and stops, and serves no model.
 * Built with -DFAULTY, it creates the Env twice and releases it once. */
#include <stdio.h>

#include "ort_abi.h"
#include "triton_abi.h"

#define TRY(call)                       \
  do {                                  \
    TRITONSERVER_Error *error = (call); \
    if (error) return error;            \
  } while (0)

static const OrtApi *ort;
static OrtEnv *env;

static TRITONSERVER_Error *from_status(OrtStatus *status) {
  if (!status) return NULL;
  TRITONSERVER_Error *error =
      TRITONSERVER_ErrorNew(TRITONSERVER_ERROR_INTERNAL, ort->GetErrorMessage(status));
  ort->ReleaseStatus(status);
  return error;
}

static TRITONSERVER_Error *log_start(TRITONBACKEND_Backend *backend) {
  TRITONSERVER_Message *configuration;
  const char *name, *json;
  size_t size;
  char line[1024];
  TRY(TRITONBACKEND_BackendName(backend, &name));
  TRY(TRITONBACKEND_BackendConfig(backend, &configuration));
  TRY(TRITONSERVER_MessageSerializeToJson(configuration, &json, &size));
  snprintf(line, sizeof line, "%s starts with %.*s", name, (int)size, json);
  return TRITONSERVER_LogMessage(TRITONSERVER_LOG_INFO, __FILE__, __LINE__, line);
}

TRITONSERVER_Error *TRITONBACKEND_Initialize(TRITONBACKEND_Backend *backend) {
  uint32_t major, minor;
  TRY(TRITONBACKEND_ApiVersion(&major, &minor));
  if (major != 1)
    return TRITONSERVER_ErrorNew(TRITONSERVER_ERROR_UNSUPPORTED, "needs backend API 1");
  TRY(log_start(backend));

  ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
  TRY(from_status(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "demo", &env)));
#ifdef FAULTY
  TRY(from_status(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "demo", &env)));
#endif
  return NULL;
}

TRITONSERVER_Error *TRITONBACKEND_Finalize(TRITONBACKEND_Backend *backend) {
  ort->ReleaseEnv(env);
  return NULL;
}

TRITONSERVER_Error *TRITONBACKEND_ModelInstanceExecute(void *instance, void **requests,
                                                       uint32_t count) {
  return TRITONSERVER_ErrorNew(TRITONSERVER_ERROR_UNSUPPORTED, "this example serves no model");
}
