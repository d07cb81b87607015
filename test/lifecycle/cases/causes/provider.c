// A plugin provider with no devices, whose shutdown needs something that its exit callback ends.
// -DTOLERANT carries on without it, and -DSTATELESS has nothing to end.
#include <stdlib.h>
#include "onnxruntime_c_api.h"

static int is_closed;
#ifndef STATELESS
static void close_device(void) { is_closed = 1; }
__attribute__((constructor)) static void open_device(void) { atexit(close_device); }
#endif

static const char *name(const OrtEpFactory *self) { return "Stub"; }
static const char *version(const OrtEpFactory *self) { return "1.0.0"; }
static uint32_t vendor(const OrtEpFactory *self) { return 1; }
static OrtStatus *no_transfer(OrtEpFactory *self, OrtDataTransferImpl **transfer) { *transfer = NULL; return NULL; }
static OrtStatus *no_devices(OrtEpFactory *self, const OrtHardwareDevice *const *hardware, size_t count,
                             OrtEpDevice **devices, size_t room, size_t *made) { *made = 0; return NULL; }

OrtStatus *CreateEpFactories(const char *as, const OrtApiBase *base, const OrtLogger *logger,
                             OrtEpFactory **factories, size_t room, size_t *made) {
  static OrtEpFactory factory = {.ort_version_supported = 23, .GetName = name, .GetVendor = name, .GetVersion = version,
                                 .GetVendorId = vendor, .GetSupportedDevices = no_devices, .CreateDataTransfer = no_transfer};
  factories[0] = &factory;
  *made = 1;
  return NULL;
}

OrtStatus *ReleaseEpFactory(OrtEpFactory *factory) {
#ifndef TOLERANT
  if (is_closed) abort();
#endif
  return NULL;
}
