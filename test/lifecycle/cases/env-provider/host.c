// CreateEnv twice, ReleaseEnv once: at exit the provider's globals die first, then the Env shuts it down.
// The runtime looks for providers beside itself, so the build links it into the output folder.
#include "host.h"
int main(void) {
  OrtEnv *env = new_env();
#ifndef FIXED
  env = new_env(); // BUG
#endif
  OrtSessionOptions *options = new_options();
  OrtOpenVINOProviderOptions defaults = {.device_type = "CPU"};
  // The stand-in has no factory to give, so this fails, after the provider has been loaded and started.
  ort->ReleaseStatus(ort->SessionOptionsAppendExecutionProvider_OpenVINO(options, &defaults));
  SAY("provider loaded: %d", mapped("providers_openvino"));
  ort->ReleaseSessionOptions(options);
  ort->ReleaseEnv(env);
  SAY("end of main");
}
