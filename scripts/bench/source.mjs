// Times the source analysis against tree-sitter's bare parse, on generated projects.
import treeSitter from '@vscode/tree-sitter-wasm';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Worker } from 'node:worker_threads';
import { root } from '../paths.mjs';

const dist = path.join(root, 'dist');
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

async function timed(action) {
  const start = performance.now();
  const result = await action();
  return { result, milliseconds: performance.now() - start };
}

async function medianTime(count, action) {
  const samples = [];
  for (let round = 0; round < count; round++)
    samples.push((await timed(() => action(round))).milliseconds);
  return samples.sort((left, right) => left - right)[count >> 1];
}

/** Talks to the built worker as the editor does. */
async function withWorker(folder, use) {
  const workerData = { distFolder: dist, settings: { folders: [folder] } };
  const worker = new Worker(path.join(dist, 'source-worker.js'), { workerData });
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
  const { result, milliseconds } = await timed(() =>
    withWorker(folder, (ask) => ask({ kind: 'scan' })),
  );
  if (result.length !== count / 10)
    throw new Error(`Found ${result.length} of ${count / 10} bugs.`);
  return milliseconds;
}

function peakMegabytes(folder) {
  const report =
    'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const command = ['--import', report, path.join(dist, 'cli.js'), 'lint', folder];
  return (
    Number(
      spawnSync(process.execPath, command, { encoding: 'utf8' }).stderr.trim().split('\n').at(-1),
    ) / 1024
  );
}

async function editCost(folder, parse) {
  const file = path.join(folder, 'edited.cc');
  const text = times(290, (id) => (id % 30 === 0 ? faultyModel(id) : '') + plainFunction(id)).join(
    '\n',
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, text);
  const edit = await withWorker(folder, (ask) =>
    medianTime(15, (round) =>
      ask({ kind: 'update', path: file, text: `int edit${round};\n${text}` }),
    ),
  );
  return [edit, await medianTime(15, () => parse(text))];
}

const ratio = (name, mine, peer, limit) => ({
  name,
  value: mine / peer,
  unit: 'x',
  limit,
  detail: `${mine.toFixed(0)} ms against ${peer.toFixed(0)} ms`,
});

export default async function run() {
  await treeSitter.Parser.init({ locateFile: (name) => path.join(dist, name) });
  const parser = new treeSitter.Parser();
  parser.setLanguage(await treeSitter.Language.load(path.join(dist, 'tree-sitter-cpp.wasm')));
  const parse = (text) => parser.parse(text).delete();
  const scratch = mkdtempSync(path.join(tmpdir(), 'bench-opvet-'));
  const [small, large] = ['small', 'large'].map((name) => path.join(scratch, name));
  try {
    const files = writeProject(small, 1000);
    writeProject(large, 10_000);
    const parsing = await timed(() => files.forEach((file) => parse(readFileSync(file, 'utf8'))));
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const scanning = await scan(small, 1000);
    delay.disable();
    const cppcheck = await timed(() =>
      spawnSync('cppcheck', ['--quiet', path.join(small, 'part0')]),
    );
    return [
      ratio('Scan of 1,000 files, to parsing them', scanning, parsing.milliseconds, 1),
      ratio('Scan of 10,000 files, to 1,000', await scan(large, 10_000), scanning, 12),
      {
        name: 'Memory of that 1,000-file scan',
        value: peakMegabytes(small),
        unit: 'MB',
        limit: 400,
      },
      ratio("Longest stall of a scan's caller, to 50 ms", delay.max / 1e6, 50, 1),
      ratio('Edit of a 3,000-line file, to parsing it', ...(await editCost(small, parse)), 2),
      ...(cppcheck.result.error
        ? []
        : [
            ratio(
              'Scan of 1,000 files, to cppcheck (timed on 50, times 20)',
              scanning,
              20 * cppcheck.milliseconds,
            ),
          ]),
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
