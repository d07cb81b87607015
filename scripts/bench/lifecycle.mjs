// The cost of the observer and of a trace, against the plain program.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { compile, compileShared } from '../compile.mjs';
import { root } from '../paths.mjs';
import { installTool } from '../tools.mjs';
import {
  distFolder,
  execute,
  medianTimes,
  opvet,
  peakMegabytes,
  ratio,
  workFolder,
} from './measure.mjs';

const common = path.join(root, 'test/lifecycle/cases/common');
const inWork = (name) => path.join(workFolder, name);

/** With "run N" it prints the time of N inferences; with "options N" it makes that many session options. */
const host = `
#define _GNU_SOURCE
#include <sched.h>
#include <time.h>
#include "host.h"
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec * 1e3 + t.tv_nsec / 1e6; }
/* Runs that take turns tend to land on different cores, and shared cores differ in speed. */
static void keep_to_one_core(void) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  for (int core = 0; CPU_COUNT(&cores) > 1; core++) CPU_CLR(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}
int main(int count, char **arguments) {
  keep_to_one_core();
  OrtEnv *env = new_env();
  OrtSession *session = plugin_session(env, "./plugin.so");
  int rounds = atoi(arguments[2]);
  double start = now();
  while (rounds--) {
    if (arguments[1][0] == 'r') run(session);
    else ort->ReleaseSessionOptions(new_options());
  }
  printf("%f", now() - start);
  ort->ReleaseSession(session);
  ort->ReleaseEnv(env);
}`;

async function build(prefix) {
  const lib = path.join(prefix, 'lib');
  const flags = ['-O2', `-I${common}`, `-I${prefix}/include/onnxruntime/core/session`];
  writeFileSync(inWork('host.c'), host);
  await compile(inWork('host.c'), inWork('host'), [
    ...flags,
    `-L${lib}`,
    `-Wl,-rpath,${lib}`,
    '-lonnxruntime',
  ]);
  await compileShared(path.join(common, 'plain.c'), inWork('plugin.so'), flags);
}

const options = { cwd: workFolder };
const runHost = (args, env) =>
  execute('./host', args.map(String), { ...options, env: { ...process.env, ...env } });

function timeOf(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** A shared core changes its speed by far more than these limits, so each run is held to its neighbour. */
function middlePair(count, timeBoth) {
  return Array.from({ length: count }, timeBoth).sort(([a, b], [c, d]) => a / b - c / d)[
    count >> 1
  ];
}

async function observerAlone() {
  const observed = {
    LD_PRELOAD: path.join(distFolder, 'observer.so'),
    OPVET_JOURNAL: inWork('journal'),
  };
  writeFileSync(observed.OPVET_JOURNAL, Buffer.alloc(4096));
  const startUp = (env) => timeOf(() => runHost(['run', 1], env));
  const inference = (env) => Number(runHost(['run', 20_000], env).stdout);

  const pairOf = (time) => middlePair(101, () => [time(observed), time({})]);
  return [
    ratio('inference under the observer, to plain', ...pairOf(inference), 1.05),
    ratio('start-up under the observer, to plain', ...pairOf(startUp), 1.2),
  ];
}

async function wholeTrace() {
  const rounds = Math.round((3000 / Number(runHost(['run', 200_000]).stdout)) * 200_000);
  const traced = () => opvet(['trace', '--', './host', 'run', String(rounds)], options);
  return ratio(
    'opvet trace of a 3 s program, to plain',
    ...middlePair(11, () => [traced, () => runHost(['run', rounds])].map(timeOf)),
    1.1,
  );
}

const crowd = `
#include <pthread.h>
#include <stdlib.h>
#include <string>
static pthread_barrier_t everyone;
static void *work(void *) {
  thread_local std::string own(100, 'x');
  pthread_barrier_wait(&everyone);
  return own.data();
}
int main(int, char **arguments) {
  int count = atoi(arguments[1]);
  pthread_t *threads = new pthread_t[count];
  pthread_barrier_init(&everyone, nullptr, count);
  for (int at = 0; at < count; at++) pthread_create(threads + at, nullptr, work, nullptr);
  for (int at = 0; at < count; at++) pthread_join(threads[at], nullptr);
}`;

/** All are alive at once, and each has a thread_local object. */
async function liveThreads() {
  writeFileSync(inWork('crowd.cc'), crowd);
  await compile(inWork('crowd.cc'), inWork('crowd'), ['-pthread']);
  const traces = ['5000', '500'].map((count) => () => opvet(['trace', './crowd', count], options));
  return ratio(
    'a trace of 5,000 live threads, to 500',
    ...(await medianTimes(traces, { rounds: 5 })),
    12,
  );
}

/** Making and releasing session options is two events. */
function longJournal() {
  const value = peakMegabytes(
    ['trace', '--save', 'long.opvet-trace', '--', './host', 'options', '500000'],
    options,
  );
  return { name: 'memory for a journal of a million events', value, unit: 'MB', limit: 300 };
}

export default async function run() {
  const prefix = installTool('onnxruntime-1.24.2');
  if (!prefix) return [{ name: 'everything', skipped: 'needs micromamba' }];
  await build(prefix);
  return [...(await observerAlone()), await wholeTrace(), await liveThreads(), longJournal()];
}
