// Runs the benchmarks in scripts/bench/, or those named as arguments. A figure over its limit fails the run.
import { cpus } from 'node:os';
import { installAndBuild } from './prepare.mjs';

const benchmarks = ['inspect', 'dependencies', 'source', 'lifecycle', 'model', 'stress'];

installAndBuild();
// Node reads these certificates as it starts, which would slow one side of a comparison.
delete process.env.NODE_EXTRA_CA_CERTS;
process.env.ORT_DISABLE_TELEMETRY = '1';
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);

const chosen = process.argv.slice(2);
for (const benchmark of chosen.length > 0 ? chosen : benchmarks) {
  console.log(`\n${benchmark}`);
  const { default: run } = await import(`./bench/${benchmark}.mjs`);
  for (const { name, value, unit, limit, detail, skipped } of await run()) {
    if (skipped) {
      console.log(`  skip  ${name}: ${skipped}`);
      continue;
    }
    const isOver = limit !== undefined && !(value <= limit);
    if (isOver) process.exitCode = 1;
    const notes = [limit === undefined ? '' : `limit ${limit}`, detail].filter(Boolean).join('; ');
    console.log(
      `  ${isOver ? 'OVER' : 'ok  '}  ${name}: ${value.toFixed(2)} ${unit}${notes && ` (${notes})`}`,
    );
  }
}
