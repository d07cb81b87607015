// Listing a library, against Python's ONNX Runtime merely loading it.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildExamples, buildProvider } from '../examples.mjs';
import { installTool } from '../tools.mjs';
import {
  execute,
  importSource,
  medianTimes,
  opvet,
  peakMegabytes,
  ratio,
  workFolder,
} from './measure.mjs';
import { library, manyOperators } from './plugins.mjs';

/** Long enough for the child that is started ahead to be waiting. */
const pauseMilliseconds = 200;

async function againstPython(plugin) {
  const prefix = installTool('python-onnxruntime');
  if (!prefix) return [{ name: 'against Python', skipped: 'needs micromamba' }];
  const script = `import onnxruntime as o; o.SessionOptions().register_custom_ops_library(${JSON.stringify(plugin)})`;
  const { createInspector } = await importSource('engine/inspector.ts');
  const { groupsOf } = await importSource('report/outline.ts');
  const { signatureOf } = await importSource('data/operator.ts');
  const inspector = createInspector({ keepSpare: true });

  const [python, command, editor] = await medianTimes(
    [
      () => execute(path.join(prefix, 'bin/python'), ['-c', script]),
      () => opvet(['inspect', plugin]),
      async () =>
        groupsOf((await inspector.inspect(plugin, {})).library)[0].operators.map(signatureOf),
    ],
    { before: () => sleep(pauseMilliseconds) },
  );
  inspector.dispose();
  return [
    ratio('opvet inspect, to Python', command, python, 0.85),
    ratio('load to rows with a spare child, to Python', editor, python, 0.5),
  ];
}

const plainBackend = `
#include "triton_abi.h"
TRITONSERVER_Error *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }
TRITONSERVER_Error *TRITONBACKEND_Initialize(TRITONBACKEND_Backend *backend) {
  TRITONSERVER_Message *configuration;
  TRITONBACKEND_BackendConfig(backend, &configuration);
  return TRITONSERVER_LogMessage(TRITONSERVER_LOG_INFO, __FILE__, __LINE__, "ready");
}`;

/** Where no runtime is to be found. Loading one, for a backend that links it or for devices, is its own cost. */
async function otherKinds(operators) {
  const plugins = [
    operators,
    await library('triton_plain', plainBackend),
    await buildProvider(workFolder),
  ];
  const [base, backend, provider] = await medianTimes(
    plugins.map((plugin) => () => opvet(['inspect', plugin], { cwd: workFolder })),
    { rounds: 21 },
  );
  return [
    ratio('a Triton backend, to an operator library', backend, base, 1.2),
    ratio('a provider, to an operator library', provider, base, 1.2),
  ];
}

async function scaling() {
  const plugins = await Promise.all(
    [10_000, 1000].map((count) => library(`many${count}`, manyOperators(count))),
  );
  const [large, small] = await medianTimes(
    plugins.map((plugin) => () => opvet(['inspect', plugin])),
    { rounds: 5 },
  );
  return ratio('10,000 operators, to 1,000', large, small, 12);
}

async function memory() {
  const weights = 'asm(".section .rodata\\n.fill 1 << 30, 1, 1\\n.text");';
  const small = peakMegabytes(['inspect', await library('small', manyOperators(1))]);
  const large = peakMegabytes(['inspect', await library('large', weights + manyOperators(1))]);
  return { name: 'memory added by a 1 GB library', value: large - small, unit: 'MB', limit: 50 };
}

export default async function run() {
  const { ortOps } = await buildExamples(workFolder);
  return [
    ...(await againstPython(ortOps)),
    ...(await otherKinds(ortOps)),
    await scaling(),
    await memory(),
  ];
}
