// A plugin execution provider that takes no nodes, and keeps a context per thread that runs it.
// Built with -DFAULTY, the thread owns that context, which then outlives the provider.
#include <map>
#include <mutex>
#include <thread>

#include "ort_provider_abi.h"

namespace {

const char name[] = "DemoExecutionProvider";
const OrtApi *api;

struct Provider;

// Stands for a stream or a library handle, which has to be given back to its provider.
struct Context {
  explicit Context(Provider *owner);
  ~Context();
  Provider *owner;
};

struct Provider : OrtEp {
  std::mutex mutex;
  int open_contexts = 0;
  std::map<std::thread::id, Context> contexts;
};

Context::Context(Provider *owner) : owner(owner) { owner->open_contexts++; }
Context::~Context() { owner->open_contexts--; }

OrtStatus *on_run_start(OrtEp *self, const void *) {
  auto *provider = static_cast<Provider *>(self);
  std::lock_guard<std::mutex> lock(provider->mutex);
#ifdef FAULTY
  thread_local Context context(provider);
#else
  provider->contexts.try_emplace(std::this_thread::get_id(), provider);
#endif
  return nullptr;
}

OrtStatus *create_provider(OrtEpFactory *, const OrtHardwareDevice *const *, const void *, size_t,
                           const OrtSessionOptions *, const void *, OrtEp **result) {
  auto *provider = new Provider{};
  provider->version = ORT_PROVIDER_API_VERSION;
  provider->GetName = [](const OrtEp *) -> const char * { return name; };
  provider->GetCapability = [](OrtEp *, const void *, void *) -> OrtStatus * { return nullptr; };
  provider->OnRunStart = on_run_start;
  *result = provider;
  return nullptr;
}

OrtStatus *choose_devices(OrtEpFactory *factory, const OrtHardwareDevice *const *hardware,
                          size_t count, OrtEpDevice **devices, size_t room, size_t *made) {
  *made = 0;
  for (size_t index = 0; index < count && *made < room; index++) {
    if (api->HardwareDevice_Type(hardware[index]) != HARDWARE_CPU) continue;
    OrtStatus *status = api->GetEpApi()->CreateEpDevice(factory, hardware[index], nullptr, nullptr,
                                                        &devices[*made]);
    if (status) return status;
    ++*made;
  }
  return nullptr;
}

}  // namespace

extern "C" OrtStatus *CreateEpFactories(const char *, const OrtApiBase *base, const void *logger,
                                        OrtEpFactory **factories, size_t room, size_t *made) {
  api = base->GetApi(ORT_PROVIDER_API_VERSION);
  if (!api) return base->GetApi(1)->CreateStatus(ORT_FAIL, "needs ONNX Runtime 1.23 or later");
  auto *factory = new OrtEpFactory{};
  factory->version = ORT_PROVIDER_API_VERSION;
  factory->GetName = [](const OrtEpFactory *) -> const char * { return name; };
  factory->GetVendor = [](const OrtEpFactory *) { return "Opvet"; };
  factory->GetVendorId = [](const OrtEpFactory *) { return 0u; };
  factory->GetVersion = [](const OrtEpFactory *) { return "0.1.0"; };
  factory->GetSupportedDevices = choose_devices;
  factory->CreateEp = create_provider;
  factory->ReleaseEp = [](OrtEpFactory *, OrtEp *provider) {
    delete static_cast<Provider *>(provider);
  };
  factory->IsStreamAware = [](const OrtEpFactory *) { return false; };
  factory->CreateDataTransfer = [](OrtEpFactory *, void **transfer) -> OrtStatus * {
    *transfer = nullptr;
    return nullptr;
  };
  factories[0] = factory;
  *made = 1;
  return nullptr;
}

extern "C" OrtStatus *ReleaseEpFactory(OrtEpFactory *factory) {
  delete factory;
  return nullptr;
}
