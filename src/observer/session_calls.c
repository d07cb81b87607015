/* Domains, session options and sessions, which pass pointers to operators from one to the next. */
#include <stdint.h>

#include "journal.h"
#include "runtime_calls.h"

typedef struct {
  uint32_t version;
  void *create_kernel, *get_name;
} CustomOperator;

static struct {
  Status (*add_operator)(void *, const CustomOperator *);
  void (*release_domain)(void *);
  Status (*create_options)(void **);
  Status (*clone_options)(void *, void **);
  Status (*add_domain)(void *, void *);
  Status (*set_join_hook)(void *, void *);
  Status (*set_logger)(void *, void *, void *);
  void (*release_options)(void *);
  Status (*from_file)(void *, void *, void *, void **);
  Status (*from_bytes)(void *, void *, size_t, void *, void **);
  Status (*from_file_sharing)(void *, void *, void *, void *, void **);
  Status (*from_bytes_sharing)(void *, void *, size_t, void *, void *, void **);
  Status (*from_model)(void *, void *, void *, void **);
  Status (*editable_from_file)(void *, void *, void *, void **);
  Status (*editable_from_bytes)(void *, void *, size_t, void *, void **);
  void (*release_session)(void *);
  void **(*get_editor_api)(void);
} real;

static void record_link(const char *type, const void *subject, const void *source) {
  Event event;
  event_begin(&event, type);
  event_address(&event, "subject", subject);
  event_address(&event, "source", source);
  event_end_with_stack(&event);
}

static Status add_operator(void *domain, const CustomOperator *operator) {
  /* An operator may be filled in later, and then its own address has to do. */
  if (operator) record_hold("operator", domain, operator->get_name ? operator->get_name : operator);
  return real.add_operator(domain, operator);
}

static void release_domain(void *domain) {
  if (domain) record("release", domain);
  real.release_domain(domain);
}

static Status create_options(void **options) {
  Status status = real.create_options(options);
  if (!status) record_link("options", *options, NULL);
  return status;
}

static Status clone_options(void *original, void **copy) {
  Status status = real.clone_options(original, copy);
  if (!status) record_link("options", *copy, original);
  return status;
}

static Status add_domain(void *options, void *domain) {
  record_link("add-domain", options, domain);
  return real.add_domain(options, domain);
}

static Status set_join_hook(void *options, void *hook) {
  record_hold("join-hook", options, hook);
  return real.set_join_hook(options, hook);
}

static Status set_logger(void *options, void *logger, void *data) {
  record_hold("logger", options, logger);
  return real.set_logger(options, logger, data);
}

/* Releases are recorded first, because the last one may close the library on its way. */
static void release_options(void *options) {
  if (options) record("release", options);
  real.release_options(options);
}

static void release_session(void *session) {
  if (session) record("release", session);
  real.release_session(session);
}

/* Each way to make a session is recorded before as well as after: stale options crash in between. */

static void creating(void *env, void *options) {
  record("env-use", env);
  record("use-options", options);
}

static Status created(Status status, void **session, void *options) {
  if (!status) record_link("session", *session, options);
  return status;
}

static Status from_file(void *env, void *path, void *options, void **session) {
  creating(env, options);
  return created(real.from_file(env, path, options, session), session, options);
}

static Status from_bytes(void *env, void *bytes, size_t size, void *options, void **session) {
  creating(env, options);
  return created(real.from_bytes(env, bytes, size, options, session), session, options);
}

static Status from_file_sharing(void *env, void *path, void *options, void *weights, void **session) {
  creating(env, options);
  return created(real.from_file_sharing(env, path, options, weights, session), session, options);
}

static Status from_bytes_sharing(void *env, void *bytes, size_t size, void *options, void *weights,
                                 void **session) {
  creating(env, options);
  return created(real.from_bytes_sharing(env, bytes, size, options, weights, session), session, options);
}

static Status from_model(void *env, void *model, void *options, void **session) {
  creating(env, options);
  return created(real.from_model(env, model, options, session), session, options);
}

static Status editable_from_file(void *env, void *path, void *options, void **session) {
  creating(env, options);
  return created(real.editable_from_file(env, path, options, session), session, options);
}

static Status editable_from_bytes(void *env, void *bytes, size_t size, void *options, void **session) {
  creating(env, options);
  return created(real.editable_from_bytes(env, bytes, size, options, session), session, options);
}

/* Slots of OrtModelEditorApi. */
static const RuntimeCall editor_calls[] = {
    {"CreateSessionFromModel", 14, 22, from_model, (void **)&real.from_model},
    {"CreateModelEditorSession", 15, 22, editable_from_file, (void **)&real.editable_from_file},
    {"CreateModelEditorSessionFromArray", 16, 22, editable_from_bytes, (void **)&real.editable_from_bytes},
    {0},
};

/* Patched on demand: a build without this table prints a complaint when asked for it. */
static void **get_editor_api(void) {
  void **table = real.get_editor_api();
  if (table) patch_table(table, editor_calls);
  return table;
}

const RuntimeCall session_calls[] = {
    {"CreateSession", 7, 1, from_file, (void **)&real.from_file},
    {"CreateSessionFromArray", 8, 1, from_bytes, (void **)&real.from_bytes},
    {"CreateSessionOptions", 10, 1, create_options, (void **)&real.create_options},
    {"CloneSessionOptions", 12, 1, clone_options, (void **)&real.clone_options},
    {"CustomOpDomain_Add", 27, 1, add_operator, (void **)&real.add_operator},
    {"AddCustomOpDomain", 28, 1, add_domain, (void **)&real.add_domain},
    {"ReleaseSession", 95, 1, release_session, (void **)&real.release_session},
    {"ReleaseSessionOptions", 100, 1, release_options, (void **)&real.release_options},
    {"ReleaseCustomOpDomain", 101, 1, release_domain, (void **)&real.release_domain},
    {"CreateSessionWithPrepackedWeightsContainer", 168, 8, from_file_sharing,
     (void **)&real.from_file_sharing},
    {"CreateSessionFromArrayWithPrepackedWeightsContainer", 169, 8, from_bytes_sharing,
     (void **)&real.from_bytes_sharing},
    {"SessionOptionsSetCustomJoinThreadFn", 198, 10, set_join_hook, (void **)&real.set_join_hook},
    {"SetUserLoggingFunction", 266, 17, set_logger, (void **)&real.set_logger},
    {"GetModelEditorApi", 291, 22, get_editor_api, (void **)&real.get_editor_api},
    {0},
};
