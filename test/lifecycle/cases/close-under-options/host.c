// The host closes an operator library, then makes a session from options that still list its operators.
// -DUNUSED only releases those options afterwards, which is harmless.
#include "host.h"
int main(void) {
  OrtEnv *env = new_env();
  OrtSessionOptions *options = new_options();
  void *library;
  OK(ort->RegisterCustomOpsLibrary(options, "./plugin.so", &library));
#ifndef FIXED
  dlclose(library); // BUG
#endif
#ifndef UNUSED
  ort->ReleaseSession(new_session(env, options));
#endif
  ort->ReleaseSessionOptions(options);
#ifdef FIXED
  dlclose(library);
#endif
  ort->ReleaseEnv(env);
  SAY("end of main");
}
