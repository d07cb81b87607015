// A thread_local context outlives the provider, and with it the driver library its destructor calls.
// -DHEAP keeps the driver loaded, leaving only a silent write to the freed provider.
#include <dlfcn.h>
#include <stdlib.h>
namespace {
struct Provider { void *driver; int contexts; } *provider;
struct Context {
  Provider *owner = provider;
  void (*release)() = (void (*)())dlsym(owner->driver, "driver_release");
  Context() { owner->contexts++; }
  ~Context() { release(); owner->contexts--; }
};
#ifdef FIXED
Context *context; // owned by the provider; one worker only, to keep this short
void use_context() { if (!context) context = new Context; }
#else
void use_context() { thread_local Context context; } // BUG
#endif
void open_provider() { provider = new Provider{dlopen("./driver.so", RTLD_NOW), 0}; }
void close_provider() {
#ifdef FIXED
  delete context; context = nullptr;
#endif
#ifndef HEAP
  dlclose(provider->driver);
#endif
  delete provider;
}
}
#define ON_CREATE open_provider
#define ON_COMPUTE use_context
#define ON_DESTROY close_provider
#include "op.h"
