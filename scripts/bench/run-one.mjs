// Runs the benchmark that its first argument names, and prints each figure beside its limit.
import path from 'node:path';
import { workFolder } from './measure.mjs';

// No benchmark meets the user's cache, or another's.
process.env.XDG_CACHE_HOME = path.join(workFolder, 'cache');

const { default: run } = await import(`./${process.argv[2]}.mjs`);
for (const { name, value, unit, limit, detail, skipped } of await run(process.argv[3])) {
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
