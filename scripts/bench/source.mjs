// Times the source analysis against tree-sitter's bare parse, on generated projects or on a folder.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { execute, medianTimes, ratio, workFolder } from './measure.mjs';
import { editRow, firstWarningRow, longestStall, scan } from './source/editor.mjs';
import { bareParser, lint, lintRows } from './source/lint.mjs';
import { loaderStubs, writeFiles, writeProject } from './source/projects.mjs';

/** The limits of a lint with no cache. A project may be about nothing but the runtime. */
const uncachedLimits = { generated: 0.7, anyFolder: 1.5 };

const stubsTimeout = 15_000;

async function timeOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function stubsRow() {
  const name = '1,000 loader stubs, to 100';
  const jobs = [1000, 100].map((count) => {
    const files = [['stubs.c', loaderStubs(count)]];
    const folder = writeFiles(path.join(workFolder, `stubs${count}`), files);
    return () => lint(folder, ['--no-cache'], { timeout: stubsTimeout, killSignal: 'SIGKILL' });
  });
  try {
    return ratio(name, ...(await medianTimes(jobs, { rounds: 3 })), 10);
  } catch (error) {
    if (!error.message.includes('ETIMEDOUT')) throw error;
    return { name, value: Infinity, unit: '×', limit: 10, detail: `over ${stubsTimeout} ms` };
  }
}

async function cppcheckRow(folder, scanning) {
  const name = 'Scan of 1,000 files, to cppcheck (timed on 50, times 20)';
  if (spawnSync('cppcheck', ['--version']).error) return { name, skipped: 'needs cppcheck' };
  const args = ['--quiet', path.join(folder, 'part0')];
  return ratio(name, scanning, 20 * (await timeOf(() => execute('cppcheck', args))));
}

/** It is timed as a copy, since some rows edit it. */
function folderRows(folder, parse) {
  const copy = path.join(workFolder, 'copy');
  const filter = (file) => !['.git', 'node_modules'].includes(path.basename(file));
  cpSync(path.resolve(folder) + path.sep, copy, {
    recursive: true,
    verbatimSymlinks: true,
    filter,
  });
  return lintRows(copy, parse, uncachedLimits.anyFolder);
}

export default async function run(folder) {
  const parse = await bareParser();
  if (folder) return folderRows(folder, parse);
  const [small, large] = [1000, 5000].map((count) =>
    writeProject(path.join(workFolder, `project${count}`), count),
  );
  let scanning;
  const stall = await longestStall(async () => (scanning = await timeOf(() => scan(small, 1000))));
  // Later rows add files to the projects.
  return [
    ratio('Scan of 5,000 files, to 1,000', await timeOf(() => scan(large, 5000)), scanning, 6),
    ratio("Longest stall of a scan's caller, to 50 ms", stall, 50, 1),
    await cppcheckRow(small, scanning),
    ...(await lintRows(small, parse, uncachedLimits.generated)),
    await stubsRow(),
    await firstWarningRow(large),
    await editRow(small, parse),
  ];
}
