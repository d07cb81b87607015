// ./host NAME makes one mistake with the Env, on the line marked with that name. ./host NAME fixed does not.
#include "host.h"
#undef ort
#define ort (OrtGetApiBase()->GetApi(ORT_API_VERSION))
#define WHEN(name) if (!strcmp(argv[1], name))

static OrtEnv *env;
static void use(OrtEnv *given) { ort->ReleaseSession(plugin_session(given, "./plugin.so")); }
static void release_env(void) { ort->ReleaseEnv(env); }  // late-release, late-tolerated
static void crash(void) { abort(); }

typedef struct { char padding[100]; int magic; } Sink;
static void write_log(void *magic, OrtLoggingLevel level, const char *category, const char *id, const char *at, const char *text) {
  if (*(int *)magic != 7) abort();
}
static Sink *new_sink(void) { Sink *sink = malloc(sizeof *sink); sink->magic = 7; return sink; }
static OrtEnv *logged_env(Sink *sink) {
  OrtEnv *made;
  OK(ort->CreateEnvWithCustomLogger(write_log, &sink->magic, ORT_LOGGING_LEVEL_INFO, "host", &made));  // dead-logger, other-logger
  return made;
}
static void delete_sink(Sink *sink) { sink->magic = 0; free(sink); }  // freed-data

#if ORT_API_VERSION >= 24
static void add_provider(const char *path) { OK(ort->RegisterExecutionProviderLibrary(env, "stub", path)); }
static void remove_provider(void) { OK(ort->UnregisterExecutionProviderLibrary(env, "stub")); release_env(); }  // late-unregister
static OrtEnv *configured_env(const char *value) {
  OrtKeyValuePairs *entries; OrtEnv *made;
  ort->CreateKeyValuePairs(&entries);
  ort->AddKeyValuePair(entries, "ep_factory.stub.same", "1");
  ort->AddKeyValuePair(entries, "ep_factory.stub.mode", value);
  OrtEnvCreationOptions options = {24, ORT_LOGGING_LEVEL_ERROR, "host", .config_entries = entries};
  OK(ort->CreateEnvWithOptions(&options, &made));  // lost-config
  ort->ReleaseKeyValuePairs(entries);
  return made;
}
#endif

int main(int argc, char **argv) {
  int fixed = argc > 2;
  WHEN("null-env") {
    OrtSessionOptions *options = new_options(); OrtSession *session;
    OK(ort->RegisterCustomOpsLibrary_V2(options, "./plugin.so"));
    if (fixed) env = new_env();
    OK(ort->CreateSessionFromArray(env, MODEL, sizeof MODEL, options, &session));  // null-env
    ort->ReleaseSession(session); ort->ReleaseSessionOptions(options); release_env();
  }
  WHEN("released-env") {
    env = new_env();
    if (!fixed) release_env();
    OK(ort->UpdateEnvWithCustomLogLevel(env, ORT_LOGGING_LEVEL_FATAL));  // released-env
    if (fixed) release_env();
  }
  // A repeated key is logged.
  if (strstr(argv[1], "-options")) {
    WHEN("late-options") ort->ReleaseEnv(new_env());
    OrtSessionOptions *options = new_options();
    OK(ort->AddSessionConfigEntry(options, "key", "1"));
    if (fixed) env = new_env();
    OK(ort->AddSessionConfigEntry(options, "key", "2"));  // early-options, late-options
    ort->ReleaseSessionOptions(options); release_env();
  }
  WHEN("dead-logger") {
    Sink *first = new_sink(), *second = fixed ? first : new_sink();
    OrtEnv *one = logged_env(first), *two = logged_env(second);
    ort->ReleaseEnv(one);
    if (!fixed) delete_sink(first);
    use(two); ort->ReleaseEnv(two); delete_sink(second);
  }
  WHEN("other-logger") {
    Sink first = {.magic = 7}, second = first;
    OrtEnv *one = logged_env(&first), *two = logged_env(fixed ? &first : &second);
    ort->ReleaseEnv(one); ort->ReleaseEnv(two);
  }
  WHEN("freed-data") {
    Sink *before = new_sink(), *sink = new_sink();
    env = logged_env(sink);
    delete_sink(fixed ? before : sink);
    use(env); release_env();
  }
  WHEN("kept-logger") logged_env(new_sink());
  WHEN("crash-with-two") { new_env(); new_env(); crash(); }
  WHEN("crash-at-exit") { env = new_env(); new_env(); atexit(release_env); atexit(release_env); atexit(crash); }
#if ORT_API_VERSION >= 24
  void (*finish)(void) = NULL;
  const char *provider = "provider.so";
  WHEN("late-release") finish = release_env;
  WHEN("late-unregister") finish = remove_provider;
  WHEN("late-tolerated") finish = release_env, provider = "tolerant.so";
  WHEN("late-stateless") finish = release_env, provider = "stateless.so";
  if (finish) {
    env = new_env();
    if (!fixed) atexit(finish);
    add_provider(realpath(provider, NULL));
    if (fixed) atexit(finish);
  }
  // Such a program carries on with the CPU, and never learns why.
  WHEN("early-provider") {
    OrtSessionOptions *options = new_options(); OrtCUDAProviderOptions cuda = {0};
    if (fixed) env = new_env();
    ort->ReleaseStatus(ort->SessionOptionsAppendExecutionProvider_CUDA(options, &cuda));  // early-provider
    if (!fixed) env = new_env();
    ort->ReleaseSessionOptions(options); release_env();
  }
  WHEN("lost-config") {
    OrtEnv *one = configured_env("fast"), *two = configured_env(fixed ? "fast" : "exact"), *three = new_env();
    ort->ReleaseEnv(one); ort->ReleaseEnv(two); ort->ReleaseEnv(three);
  }
#endif
}
