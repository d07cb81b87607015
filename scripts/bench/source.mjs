// Times the source analysis against tree-sitter's bare parse, on generated projects.
import treeSitter from '@vscode/tree-sitter-wasm';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Worker } from 'node:worker_threads';
import { distFolder, execute, medianTimes, peakMegabytes, ratio, workFolder } from './measure.mjs';

/** A round of scans takes over ten seconds. */
const scanRounds = 3;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const plainFunction = (id) => `float blend${id}(const std::vector<float>& values, int stride) {
  float total = 0;
  for (size_t index = 0; index < values.size(); index += stride) {
    if (values[index] > limit(stride, "blend")) total += values[index] * weights[index % 4];
    else total -= std::min(values[index], 0.5f);
  }
  report(total, values.size());
  return total / static_cast<float>(values.size());
}
`;

const faultyModel = (
  id,
) => `struct Model${id} { void load(); std::unique_ptr<Ort::Session> session; };
void Model${id}::load() {
  Ort::Env env(ORT_LOGGING_LEVEL_ERROR, "model");
  Ort::SessionOptions options;
  if (threads > 0) options.SetIntraOpNumThreads(threads);
  session = std::make_unique<Ort::Session>(env, "model.onnx", options);
}
`;

/** One file in ten uses the runtime, and holds one bug. */
function writeProject(folder, count) {
  return times(count, (id) => {
    const file = path.join(folder, `part${Math.floor(id / 50)}`, `file${id}.cc`);
    const functions = times(20, (index) => plainFunction(`${id}_${index}`)).join('\n');
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `#include <vector>\n${id % 10 === 0 ? faultyModel(id) : ''}${functions}`);
    return file;
  });
}

/** Talks to the built worker as the editor does. */
async function withWorker(folder, use) {
  const workerData = { folders: [folder] };
  const worker = new Worker(path.join(distFolder, 'source-worker.js'), { workerData });
  const ask = (job) =>
    new Promise((resolve, reject) => {
      worker.removeAllListeners('message').removeAllListeners('error').on('error', reject);
      worker.on('message', ({ kind, results, message }) => {
        if (kind === 'done') resolve(results.flatMap(({ findings }) => findings));
        if (kind === 'failed') reject(new Error(message));
      });
      worker.postMessage({ id: 1, ...job });
    });
  try {
    return await use(ask);
  } finally {
    await worker.terminate();
  }
}

async function scan(folder, count) {
  const { length } = await withWorker(folder, (ask) => ask({ kind: 'scan' }));
  if (length !== count / 10) throw new Error(`Found ${length} of ${count / 10} bugs.`);
}

async function longestStall(action) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await action();
  delay.disable();
  return delay.max / 1e6;
}

/** The time of an edit, and that of a bare parse of the same file. */
function editTimes(folder, parse) {
  const file = path.join(folder, 'edited.cc');
  const parts = times(290, (id) => (id % 30 === 0 ? faultyModel(id) : '') + plainFunction(id));
  const text = parts.join('\n');
  writeFileSync(file, text);
  let edits = 0;
  return withWorker(folder, (ask) =>
    medianTimes([
      () => ask({ kind: 'update', path: file, text: `int edit${edits++};\n${text}` }),
      () => parse(text),
    ]),
  );
}

async function againstCppcheck(folder) {
  const name = 'Scan of 1,000 files, to cppcheck (timed on 50, times 20)';
  if (spawnSync('cppcheck', ['--version']).error) return { name, skipped: 'needs cppcheck' };
  const [scanning, checking] = await medianTimes(
    [() => scan(folder, 1000), () => execute('cppcheck', ['--quiet', path.join(folder, 'part0')])],
    { rounds: scanRounds },
  );
  return ratio(name, scanning, 20 * checking);
}

async function bareParser() {
  await treeSitter.Parser.init({ locateFile: (name) => path.join(distFolder, name) });
  const parser = new treeSitter.Parser();
  parser.setLanguage(await treeSitter.Language.load(path.join(distFolder, 'tree-sitter-cpp.wasm')));
  return (text) => parser.parse(text).delete();
}

export default async function run() {
  const parse = await bareParser();
  const [small, large] = ['small', 'large'].map((name) => path.join(workFolder, name));
  const files = writeProject(small, 1000);
  writeProject(large, 10_000);
  const [scanning, parsing, scanningLarge] = await medianTimes(
    [
      () => scan(small, 1000),
      () => files.forEach((file) => parse(readFileSync(file, 'utf8'))),
      () => scan(large, 10_000),
    ],
    { rounds: scanRounds },
  );
  const memory = peakMegabytes(['lint', small], { statuses: [1] });
  const stall = await longestStall(() => scan(small, 1000));
  const cppcheck = await againstCppcheck(small);
  // This comes last, as it adds a file to the project.
  const [editing, parsingOne] = await editTimes(small, parse);
  return [
    ratio('Scan of 1,000 files, to parsing them', scanning, parsing, 1),
    ratio('Scan of 10,000 files, to 1,000', scanningLarge, scanning, 12),
    { name: 'Memory of that 1,000-file scan', value: memory, unit: 'MB', limit: 400 },
    ratio("Longest stall of a scan's caller, to 50 ms", stall, 50, 1),
    ratio('Edit of a 3,000-line file, to parsing it', editing, parsingOne, 2),
    cppcheck,
  ];
}
