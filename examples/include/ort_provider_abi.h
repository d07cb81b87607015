/* The part of ONNX Runtime's interface for plugin execution providers that the example uses.
 * A real project includes onnxruntime_c_api.h instead. */
#ifndef OPVET_ORT_PROVIDER_ABI_H
#define OPVET_ORT_PROVIDER_ABI_H

#include <stdbool.h>

#include "ort_abi.h"

#define ORT_PROVIDER_API_VERSION 23

typedef struct OrtEp OrtEp;
typedef struct OrtEpFactory OrtEpFactory;

enum { HARDWARE_CPU, HARDWARE_GPU, HARDWARE_NPU };

struct OrtEpApi {
  OrtStatus *(*CreateEpDevice)(OrtEpFactory *, const OrtHardwareDevice *, const void *metadata,
                               const void *options, OrtEpDevice **);
};

/* A provider, of which each session has its own. */
struct OrtEp {
  uint32_t version;
  const char *(*GetName)(const OrtEp *);
  OrtStatus *(*GetCapability)(OrtEp *, const void *graph, void *nodes_taken);
  void *slots_3_to_7[5];
  OrtStatus *(*OnRunStart)(OrtEp *, const void *run_options);
  void *slots_9_to_11[3];
};

struct OrtEpFactory {
  uint32_t version;
  const char *(*GetName)(const OrtEpFactory *);
  const char *(*GetVendor)(const OrtEpFactory *);
  OrtStatus *(*GetSupportedDevices)(OrtEpFactory *, const OrtHardwareDevice *const *hardware,
                                    size_t count, OrtEpDevice **devices, size_t room, size_t *made);
  OrtStatus *(*CreateEp)(OrtEpFactory *, const OrtHardwareDevice *const *, const void *metadata,
                         size_t count, const OrtSessionOptions *, const void *logger, OrtEp **);
  void (*ReleaseEp)(OrtEpFactory *, OrtEp *);
  uint32_t (*GetVendorId)(const OrtEpFactory *);
  const char *(*GetVersion)(const OrtEpFactory *);
  void *slots_8_to_10[3];
  OrtStatus *(*CreateDataTransfer)(OrtEpFactory *, void **transfer);
  bool (*IsStreamAware)(const OrtEpFactory *);
  void *slots_13_to_15[3];
  OrtStatus *(*GetNumCustomOpDomains)(OrtEpFactory *, size_t *count); /* from version 24 */
  OrtStatus *(*GetCustomOpDomains)(OrtEpFactory *, OrtCustomOpDomain **domains, size_t count);
};

#endif
