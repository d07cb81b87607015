// The cost of the observer, a trace and a check, against the plain program and valgrind.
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

const twentyOperators = `
#include <stdio.h>
#define RegisterCustomOps register_one
#include "op.h"
#undef RegisterCustomOps
static struct Named { OrtCustomOp base; char name[8]; } copies[19];
static const char *copy_name(const OrtCustomOp *copy) { return ((const struct Named *)copy)->name; }
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) {
  int is_first = !domain;
  OrtStatus *status = register_one(options, base);
  for (int i = 0; is_first && i < 19; i++) {
    copies[i].base = op;
    copies[i].base.GetName = copy_name;
    sprintf(copies[i].name, "Op%d", i);
    MUST(api->CustomOpDomain_Add(domain, &copies[i].base));
  }
  return status;
}`;

async function build(prefix) {
  const lib = path.join(prefix, 'lib');
  const flags = ['-O2', `-I${common}`, `-I${prefix}/include/onnxruntime/core/session`];
  writeFileSync(inWork('host.c'), host);
  writeFileSync(inWork('twenty.c'), twentyOperators);
  await compile(inWork('host.c'), inWork('host'), [
    ...flags,
    `-L${lib}`,
    `-Wl,-rpath,${lib}`,
    '-lonnxruntime',
  ]);
  await compileShared(path.join(common, 'plain.c'), inWork('plugin.so'), flags);
  await compileShared(inWork('twenty.c'), inWork('twenty.so'), flags);
}

const options = { cwd: workFolder };
const runHost = (args, env) =>
  execute('./host', args.map(String), { ...options, env: { ...process.env, ...env } });

async function observerAlone() {
  const observed = {
    LD_PRELOAD: path.join(distFolder, 'observer.so'),
    OPVET_JOURNAL: inWork('journal'),
  };
  writeFileSync(observed.OPVET_JOURNAL, '');
  function startUp(env) {
    const start = performance.now();
    runHost(['run', 1], env);
    return performance.now() - start;
  }
  const inference = (env) => Number(runHost(['run', 20_000], env).stdout);

  /** A shared core changes its speed by far more than these limits, so each run is held to its neighbour. */
  function middlePair(time) {
    const pairs = Array.from({ length: 101 }, () => [time(observed), time({})]);
    return pairs.sort(([a, b], [c, d]) => a / b - c / d)[50];
  }
  return [
    ratio('inference under the observer, to plain', ...middlePair(inference), 1.05),
    ratio('start-up under the observer, to plain', ...middlePair(startUp), 1.2),
  ];
}

async function wholeTrace() {
  const rounds = Math.round((3000 / Number(runHost(['run', 200_000]).stdout)) * 200_000);
  const traced = () => opvet(['trace', '--', './host', 'run', String(rounds)], options);
  return ratio(
    'opvet trace of a 3 s program, to plain',
    ...(await medianTimes([traced, () => runHost(['run', rounds])], { rounds: 5 })),
    1.15,
  );
}

async function checkAgainstValgrind(runtime) {
  const name = 'opvet check of 20 operators, to valgrind on one inference';
  if (execute('sh', ['-c', 'command -v valgrind'], { statuses: [0, 1, 127] }).status !== 0)
    return { name, skipped: 'needs valgrind' };
  const check = () => opvet(['check', 'twenty.so', '--runtime', runtime], options);
  return ratio(
    name,
    ...(await medianTimes([check, () => execute('valgrind', ['./host', 'run', '1'], options)], {
      rounds: 1,
    })),
    1,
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
  return [
    ...(await observerAlone()),
    await wholeTrace(),
    await checkAgainstValgrind(path.join(prefix, 'lib/libonnxruntime.so')),
    longJournal(),
  ];
}
