// The host closes an operator library while a session still holds its kernels.
#include "host.h"
int main(void) {
  OrtEnv *env = new_env();
  OrtSessionOptions *options = new_options();
  void *library;
  OK(ort->RegisterCustomOpsLibrary(options, "./plugin.so", &library));
  OrtSession *session = new_session(env, options);
  ort->ReleaseSessionOptions(options);
  run(session);
#ifndef FIXED
  dlclose(library); // BUG
#endif
  ort->ReleaseSession(session);
#ifdef FIXED
  dlclose(library);
#endif
  ort->ReleaseEnv(env);
  SAY("end of main");
}
