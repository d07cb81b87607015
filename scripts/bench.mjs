// Runs the benchmarks in scripts/bench/, or those named as arguments. A figure over its limit fails the run.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import path from 'node:path';
import { root } from './paths.mjs';
import { installAndBuild } from './prepare.mjs';

const benchmarks = [
  'inspect',
  'torch',
  'dependencies',
  'source',
  'lifecycle',
  'run',
  'model',
  'diff',
  'stress',
];

installAndBuild();
// Node reads these certificates as it starts, which would slow one side of a comparison.
delete process.env.NODE_EXTRA_CA_CERTS;
process.env.ORT_DISABLE_TELEMETRY = '1';
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);

const chosen = process.argv.slice(2);
for (const benchmark of chosen.length > 0 ? chosen : benchmarks) {
  console.log(`\n${benchmark}`);
  // A process for each, so that none meets the memory that another has left.
  const runner = path.join(root, 'scripts/bench/run-one.mjs');
  if (spawnSync(process.execPath, [runner, benchmark], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
