// Not one bug but a questionnaire: ./host NAME prints what the runtime does in that situation.
#include <pthread.h>
#include "host.h"
static void count(void *n, OrtLoggingLevel l, const char *c, const char *id, const char *at, const char *text) { ++*(int *)n; }
static OrtEnv *logged_env(int *n) { OrtEnv *e; OK(ort->CreateEnvWithCustomLogger(count, n, ORT_LOGGING_LEVEL_INFO, "p", &e)); return e; }
static OrtCustomThreadHandle spawn(void *u, OrtThreadWorkerFn f, void *a) { pthread_t t; pthread_create(&t, 0, (void *(*)(void *))f, a); return (OrtCustomThreadHandle)t; }
static void join(OrtCustomThreadHandle t) { pthread_join((pthread_t)t, 0); SAY("Env torn down"); }
static OrtEnv *pooled_env(void) {
  OrtThreadingOptions *t; OrtEnv *e;
  OK(ort->CreateThreadingOptions(&t)); OK(ort->SetGlobalIntraOpNumThreads(t, 2)); OK(ort->SetGlobalInterOpNumThreads(t, 1));
  OK(ort->SetGlobalCustomCreateThreadFn(t, spawn)); OK(ort->SetGlobalCustomJoinThreadFn(t, join));
  OK(ort->CreateEnvWithGlobalThreadPools(ORT_LOGGING_LEVEL_ERROR, "p", t, &e));
  ort->ReleaseThreadingOptions(t);
  return e;
}
#define WHEN(name) if (!strcmp(argv[1], name))
int main(int argc, char **argv) {
  static int first, second;
  if (argc < 2) return 2;
  WHEN("twice") {
    OrtEnv *a = logged_env(&first), *b = logged_env(&second);
    ort->ReleaseEnv(a);
    ort->ReleaseSession(plugin_session(b, "./plugin.so"));
    ort->ReleaseEnv(b);
    SAY("same pointer %d, lines to first logger %d, to second %d", a == b, first, second);
  }
  WHEN("recreate") {
    ort->ReleaseEnv(logged_env(&first));
    OrtEnv *b = logged_env(&second);
    ort->ReleaseSession(plugin_session(b, "./plugin.so")); ort->ReleaseEnv(b);
    SAY("lines to second logger %d", second);
  }
  WHEN("pools-second") {
    new_env();
    OrtEnv *b = pooled_env(); OrtSessionOptions *o = new_options();
    OK(ort->DisablePerSessionThreads(o)); OK(ort->RegisterCustomOpsLibrary_V2(o, "./plugin.so"));
    new_session(b, o);
  }
  WHEN("leak") { pooled_env(); ort->ReleaseEnv(new_env()); }
  WHEN("over-release") { OrtEnv *e = pooled_env(); ort->ReleaseEnv(e); ort->ReleaseEnv(e); SAY("new Env"); ort->ReleaseEnv(pooled_env()); }
  WHEN("env-before-session") {
    OrtEnv *e = logged_env(&first); OrtSession *s = plugin_session(e, "./plugin.so");
    ort->ReleaseEnv(e); SAY("Env released"); run(s); SAY("ran"); ort->ReleaseSession(s);
  }
  WHEN("v2") for (int options_first = 0; options_first < 2; options_first++) {
    OrtEnv *e = new_env(); OrtSessionOptions *o = new_options();
    OK(ort->RegisterCustomOpsLibrary_V2(o, "./plugin.so"));
    OrtSession *s = new_session(e, o);
    options_first ? ort->ReleaseSessionOptions(o) : ort->ReleaseSession(s);
    int between = mapped("plugin.so");
    options_first ? ort->ReleaseSession(s) : ort->ReleaseSessionOptions(o);
    SAY("%s first: mapped %d then %d", options_first ? "options" : "session", between, mapped("plugin.so"));
    ort->ReleaseEnv(e);
  }
  WHEN("v1") {
    OrtEnv *e = new_env(); OrtSessionOptions *o = new_options(); void *h;
    OK(ort->RegisterCustomOpsLibrary(o, "./plugin.so", &h));
    ort->ReleaseSession(new_session(e, o)); ort->ReleaseSessionOptions(o); ort->ReleaseEnv(e);
    SAY("mapped after every release %d", mapped("plugin.so"));
  }
  WHEN("abort") { new_env(); abort(); }
  WHEN("loop") {
    OrtEnv *e = new_env(); OrtSession *s = plugin_session(e, "./plugin.so");
    for (int i = atoi(argv[2]); i > 0; i--) run(s);
    ort->ReleaseSession(s); ort->ReleaseEnv(e);
  }
  SAY("end of main");
}
