// What the benchmarks share: interleaved timing, peak memory, and a way to call the engine directly.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from '../paths.mjs';

export const distFolder = path.join(root, 'dist');
export const cli = path.join(distFolder, 'cli.js');

export const workFolder = mkdtempSync(path.join(tmpdir(), 'bench-opvet-'));
process.on('exit', () => rmSync(workFolder, { recursive: true, force: true }));

function median(values) {
  return values.toSorted((first, second) => first - second)[Math.floor(values.length / 2)];
}

/** Runs a program that must end with one of `statuses`. */
export function execute(program, args, { statuses = [0], ...options } = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  if (!statuses.includes(result.status)) {
    throw new Error(
      `${program} ${args.join(' ')} failed: ${result.error ?? result.stderr + result.stdout}`,
    );
  }
  return result;
}

export const opvet = (args, options) => execute(process.execPath, [cli, ...args], options);

/** The median milliseconds of each job. They take turns, so that all meet the same noise. */
export async function medianTimes(jobs, { rounds = 15, before = () => undefined } = {}) {
  const times = jobs.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      await before();
      const start = performance.now();
      await job();
      // The first round warms the caches.
      if (round > 0) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

export function ratio(name, ours, theirs, limit) {
  return {
    name,
    value: ours / theirs,
    unit: '×',
    limit,
    detail: `${ours.toFixed(0)} ms to ${theirs.toFixed(0)} ms`,
  };
}

/** The most memory that the CLI's own process holds, in MB. */
export function peakMegabytes(args, options) {
  // On Linux, maxRSS would start from the size of this process, of which the CLI is a fork.
  const report = `import { existsSync, readFileSync } from 'node:fs';
    const status = '/proc/self/status';
    process.on('exit', () => console.error(existsSync(status)
      ? /VmHWM:\\s*(\\d+)/.exec(readFileSync(status, 'utf8'))[1]
      : process.resourceUsage().maxRSS));`;
  const { stderr } = execute(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(report)}`, cli, ...args],
    options,
  );
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}

/** Imports a module of src/. */
export async function importSource(file) {
  const outfile = path.join(workFolder, `${file.replaceAll('/', '-')}.cjs`);
  await build({
    entryPoints: [path.join(root, 'src', file)],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: { __dirname: JSON.stringify(distFolder) },
  });
  return (await import(pathToFileURL(outfile))).default;
}
