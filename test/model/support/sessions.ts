// Asks a real ONNX Runtime to create sessions.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { compileProgram } from '../../support/compile';

const source = `
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "ort_abi.h"

static OrtStatus *create(const OrtApi *api, OrtEnv *env, char *line) {
  OrtSessionOptions *options; OrtSession *session;
  api->CreateSessionOptions(&options);
  const char *model = strtok(line, "\\t\\n");
  for (const char *library; (library = strtok(NULL, "\\t\\n"));) {
    OrtStatus *status = api->RegisterCustomOpsLibrary_V2(options, library);
    if (status) return status;
  }
  OrtStatus *status = api->CreateSession(env, model, options, &session);
  if (!status) api->ReleaseSession(session);
  return status;
}

int main(int count, char **arguments) {
  void *runtime = dlopen(arguments[1], RTLD_NOW);
  if (!runtime) return fputs(dlerror(), stderr), 1;
  const OrtApiBase *(*get_base)(void) = dlsym(runtime, "OrtGetApiBase");
  const OrtApi *api = get_base()->GetApi(14);
  OrtEnv *env;
  api->CreateEnv(4, "test", &env);
  /* A process for each, since a runtime remembers the domains that it has seen. */
  for (char line[4096]; fgets(line, sizeof line, stdin);) {
    if (fork() == 0) {
      OrtStatus *status = create(api, env, line);
      dprintf(1, "%s", status ? api->GetErrorMessage(status) : "");
      _exit(0);
    }
    int ending;
    wait(&ending);
    dprintf(1, "%s%c", ending ? "crashed" : "", 0);
  }
}`;

let host;

/** For each `[model, ...libraries]`, the runtime's complaint, which is empty when it made a session. */
export async function complaintsOf(runtime, jobs) {
  host ??= compileProgram(source, { flags: ['-ldl'] });
  const output = execFileSync(await host, [runtime], {
    input: jobs.map((job) => `${job.join('\t')}\n`).join(''),
    env: { ...process.env, LD_LIBRARY_PATH: path.dirname(runtime), ORT_DISABLE_TELEMETRY: '1' },
    encoding: 'utf8',
  });
  return output.split('\0').slice(0, -1);
}
