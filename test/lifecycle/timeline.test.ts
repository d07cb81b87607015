import { realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { examplesFolder, linkRuntime } from '../../scripts/examples.mjs';
import { watchBuilds } from '../../src/editor/trace/watch-builds';
import { buildsOf } from '../../src/engine/observe/builds';
import { readTrace } from '../../src/engine/observe/trace-file';
import { compileLibrary, compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { oneNodeModel } from '../support/one-node';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

async function timelineOf(command) {
  const file = path.join(scratchFolder(), 'run.opvet-trace');
  trace(command, { flags: ['--save', file] });
  return (await readTrace(file)).timeline;
}

const labelsOf = ({ bars }, kind) =>
  bars.filter((bar) => bar.kind === kind).map(({ label }) => label);

test('a program lasts until it ends, though its last event is long before', async () => {
  const program = await compileProgram(
    '#include <sys/syscall.h>\n#include <unistd.h>\nint main(void) { usleep(300000); syscall(SYS_exit_group, 0); }',
  );
  expect((await timelineOf([program])).duration).toBeGreaterThanOrEqual(300);
});

test('of 401 threads, the one that a finding is about is shown', async () => {
  const plugin = await compileLibrary(
    '#include <unistd.h>\nvoid *work(void *started) { *(volatile int *)started = 1; for (;;) pause(); }',
  );
  const host = await compileProgram(
    `#include <dlfcn.h>\n#include <pthread.h>\n#include <unistd.h>
    static void *idle(void *unused) { return 0; }
    int main(int count, char **arguments) {
      pthread_t thread;
      for (int round = 0; round < 400; round++) pthread_create(&thread, 0, idle, 0), pthread_join(thread, 0);
      void *library = dlopen(arguments[1], RTLD_NOW);
      static volatile int started;
      pthread_create(&thread, 0, dlsym(library, "work"), (void *)&started);
      while (!started) usleep(1000);
      dlclose(library);
    }`,
    { flags: ['-ldl', '-pthread'] },
  );
  const timeline = await timelineOf([host, plugin]);
  expect(labelsOf(timeline, 'thread').at(-1)).toBe('Thread of libplugin.so');
  expect(timeline.omitted.thread).toBe(100);
});

describeWith({ 'onnxruntime-node': npmRuntime }, 'of 401 sessions', () => {
  test('the one that a finding is about is shown', async () => {
    const folder = scratchFolder();
    const [plugin, model] = ['libops.so', 'relu.onnx'].map((name) => path.join(folder, name));
    const value = (name) => [{ name, type: 1 }];
    const node = {
      operator: 'Relu',
      domain: '',
      opset: 14,
      inputs: value('x'),
      outputs: value('y'),
    };
    writeFileSync(model, oneNodeModel(node));
    await compileShared(path.join(examplesFolder, 'ort-ops/ops.c'), plugin, []);
    const host = await compileProgram(
      `#include <dlfcn.h>\n#include <unistd.h>\n#include "ort_abi.h"
      int main(int count, char **arguments) {
        const OrtApi *ort = OrtGetApiBase()->GetApi(16);
        OrtEnv *env; OrtSessionOptions *options; OrtSession *session; void *library;
        ort->CreateEnv(3, "test", &env);
        ort->CreateSessionOptions(&options);
        for (int round = 0; round < 400; round++) {
          if (ort->CreateSession(env, arguments[2], options, &session)) return 1;
          ort->ReleaseSession(session);
        }
        ort->RegisterCustomOpsLibrary(options, arguments[1], &library);
        ort->CreateSession(env, arguments[2], options, &session);
        dlclose(library);
        _exit(0);
      }`,
      { flags: ['-ldl', ...linkRuntime] },
    );
    const timeline = await timelineOf([host, plugin, model]);
    expect(labelsOf(timeline, 'session').slice(-2)).toEqual(['Session 300', 'Session 401']);
    expect(timeline.omitted.session).toBe(100);
  });
});

test('a library that is rebuilt after the run, or during it, is noticed', async () => {
  const library = path.join(realpathSync(scratchFolder({ 'libops.so': 'old' })), 'libops.so');
  const loadedAt = (secondsAgo) => {
    const time = Number(process.hrtime.bigint()) / 1000 - secondsAgo * 1e6;
    const files = [library, `${library}.deleted`, process.execPath];
    return buildsOf({ loaded: new Map(files.map((file) => [file, time])) });
  };
  const firstChange = (builds) => new Promise((resolve) => watchBuilds(builds, resolve, 10));

  expect(await firstChange(await loadedAt(60))).toBe(library);
  const builds = await loadedAt(0);
  expect(builds).toEqual([{ path: library, stamp: expect.any(String) }]);
  const change = firstChange(builds);
  writeFileSync(library, 'newer');
  expect(await change).toBe(library);
});
