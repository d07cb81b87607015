// Runs the benchmarks in scripts/bench/, or those named as arguments. A figure over its limit fails the run.
// `source FOLDER` times that folder in place of the generated projects.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { cpus } from 'node:os';
import path from 'node:path';
import { fixtureCache, root, toolsFolder } from './paths.mjs';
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

const given = process.argv.slice(2);
const chosen = given.filter((each) => benchmarks.includes(each));
const others = given.filter((each) => !benchmarks.includes(each));
// npm runs a script in the project's root, and says where it was called.
const folders = others.map((each) => path.resolve(process.env.INIT_CWD ?? '', each));
const isFolder = (each) => statSync(each, { throwIfNoEntry: false })?.isDirectory();
if (folders.length > Number(chosen.includes('source')) || !folders.every(isFolder)) {
  console.error(
    `Cannot run ${others.join(', ')}. Name any of ${benchmarks.join(', ')}, or source and one folder.`,
  );
  process.exit(2);
}

installAndBuild();
// Node reads these certificates as it starts, which would slow one side of a comparison.
delete process.env.NODE_EXTRA_CA_CERTS;
process.env.ORT_DISABLE_TELEMETRY = '1';
// These stay where they are when a benchmark moves the cache folder.
Object.assign(process.env, { OPVET_TOOLS: toolsFolder, OPVET_FIXTURE_CACHE: fixtureCache });
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);

for (const benchmark of chosen.length > 0 ? chosen : benchmarks) {
  console.log(`\n${benchmark}`);
  // A process for each, so that none meets the memory that another has left.
  const runner = path.join(root, 'scripts/bench/run-one.mjs');
  const args = [runner, benchmark, ...(benchmark === 'source' ? folders : [])];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
