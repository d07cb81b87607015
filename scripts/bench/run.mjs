// Running an operator: the whole command, the time that it reports, a check, and a large tensor.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { compile, compileShared } from '../compile.mjs';
import { root } from '../paths.mjs';
import { installTool } from '../tools.mjs';
import { cli, execute, importSource, medianTimes, opvet, ratio, workFolder } from './measure.mjs';
import { peakOfFamily } from './peak.mjs';

const inWork = (name) => path.join(workFolder, name);
const options = { cwd: workFolder };
const largeCount = 25_000_000;

const pythonScript = `import numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.register_custom_ops_library('./ops.so')
session = onnxruntime.InferenceSession('Op0.onnx', options, providers=['CPUExecutionProvider'])
print(session.run(None, {'x': numpy.array([1, 2, 3], numpy.float32)}))`;

async function build(prefix) {
  const lib = path.join(prefix, 'lib');
  const flags = ['-O2', `-I${prefix}/include/onnxruntime/core/session`];
  const source = (name) => path.join(root, 'scripts/bench/run', name);
  const linking = [`-L${lib}`, `-Wl,-rpath,${lib}`, '-lonnxruntime'];
  await compile(source('host.c'), inWork('host'), [...flags, ...linking]);
  await compileShared(source('ops.c'), inWork('ops.so'), flags);
  await compileShared(source('ops.c'), inWork('slow.so'), [...flags, '-DSLOW']);
  const { model, node } = await importSource('../test/model/support/encode.ts');
  writeFileSync(inWork('Op0.onnx'), model([node('test::Op0')], { outputs: { y: 'float' } }));
}

const runWords = (runtime, library, input) => [
  ...['run', library, '--runtime', runtime],
  ...['--op', 'Op0', '--input', input],
];

async function againstPython(runtime) {
  const name = 'opvet run with its checks, to Python running once';
  const python = installTool('python-onnxruntime');
  if (!python) return { name, skipped: "needs Python's ONNX Runtime" };
  const times = await medianTimes([
    () => opvet(runWords(runtime, 'ops.so', '[1,2,3]'), options),
    () => execute(path.join(python, 'bin/python'), ['-c', pythonScript], options),
  ]);
  return ratio(name, ...times, 3);
}

/** A shared core changes its speed, so each run is held to its neighbour. */
function reportedTime(runtime) {
  const words = [...runWords(runtime, 'slow.so', '[1,2,3]'), '--format', 'json'];
  const pairs = Array.from({ length: 11 }, () => [
    JSON.parse(opvet(words, options).stdout).runs[0].microseconds,
    Number(execute('./host', ['./slow.so', 'Op0.onnx', '101'], options).stdout),
  ]);
  const [ours, theirs] = pairs.sort(([a, b], [c, d]) => a / b - c / d)[5];
  return {
    name: "error in the reported time of a 1 ms kernel, to a C host's",
    value: Math.abs(ours / theirs - 1) * 100,
    unit: '%',
    limit: 10,
    detail: `${ours.toFixed(0)} µs to ${theirs.toFixed(0)} µs`,
  };
}

async function againstValgrind(runtime) {
  const name = 'opvet check of 20 operators, to valgrind on one inference';
  if (execute('sh', ['-c', 'command -v valgrind'], { statuses: [0, 1, 127] }).status !== 0)
    return { name, skipped: 'needs valgrind' };
  const jobs = [
    () => opvet(['check', 'ops.so', '--runtime', runtime, '--require-run'], options),
    () => execute('valgrind', ['./host', './ops.so', 'Op0.onnx', '1'], options),
  ];
  return ratio(name, ...(await medianTimes(jobs, { rounds: 1 })), 1);
}

/** The CLI and its children together, beyond what they take for three elements. */
async function largeTensor(runtime) {
  const { writeNpy } = await importSource('tensors/npy.ts');
  const data = new Uint8Array(new Float32Array(largeCount).fill(1.5).buffer);
  writeNpy(inWork('large.npy'), { type: 'float', shape: [largeCount], data });
  const peak = (input) =>
    peakOfFamily(process.execPath, [cli, ...runWords(runtime, 'ops.so', input)], options);
  const [large, small] = [await peak('large.npy'), await peak('[1,2,3]')];
  return {
    name: 'memory that a 100 MB tensor adds, to its size',
    value: ((large - small) * 1e6) / data.length,
    unit: '×',
    limit: 5,
    detail: `${large.toFixed(0)} MB in all processes, and ${small.toFixed(0)} MB for three elements`,
  };
}

export default async function run() {
  const prefix = installTool('onnxruntime-1.24.2');
  if (!prefix) return [{ name: 'everything', skipped: 'needs micromamba' }];
  await build(prefix);
  const runtime = path.join(prefix, 'lib/libonnxruntime.so');
  return [
    await againstPython(runtime),
    reportedTime(runtime),
    await againstValgrind(runtime),
    await largeTensor(runtime),
  ];
}
