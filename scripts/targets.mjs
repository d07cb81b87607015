// The platforms that Opvet is packaged for, and the native files that differ between them.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildGuard, buildObserver } from './observer.mjs';
import { root } from './paths.mjs';

export const thisTarget = `${process.platform}-${process.arch}`;
export const targets = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64', 'win32-x64'];

const crossCompilers = {
  'linux-x64': 'x86_64-linux-gnu-gcc',
  'linux-arm64': 'aarch64-linux-gnu-gcc',
};

const koffiName = (target) => `@koromix/koffi-${target}`;

/** npm installs only this machine's. Another's is fetched as the lockfile has it, checksum and all. */
function fetchKoffi(target, folder) {
  const name = koffiName(target);
  const { packages } = JSON.parse(readFileSync(path.join(root, 'package-lock.json'), 'utf8'));
  const { version, integrity } = packages[`node_modules/${name}`];
  const manifest = { dependencies: { [name]: version } };
  const lock = {
    lockfileVersion: 3,
    packages: { '': manifest, [`node_modules/${name}`]: { version, integrity } },
  };
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(path.join(folder, 'package-lock.json'), JSON.stringify(lock));
  execSync('npm ci --force --ignore-scripts --no-audit --prefer-offline --loglevel error', {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

function addKoffi(target, dist) {
  const part = path.join('node_modules', koffiName(target));
  const copyFrom = (folder) =>
    cpSync(path.join(folder, part), path.join(dist, part), { recursive: true });
  if (target === thisTarget) return copyFrom(root);
  const scratch = mkdtempSync(path.join(tmpdir(), 'opvet-koffi-'));
  try {
    fetchKoffi(target, scratch);
    copyFrom(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The names, in a dist folder, of what `addNativeFiles` writes. */
export const nativeFiles = ['node_modules', 'observer.so', 'guard.so'];

export async function addNativeFiles(target, dist) {
  addKoffi(target, dist);
  if (!target.startsWith('linux-')) return;
  const compiler = target === thisTarget ? (process.env.CC ?? 'cc') : crossCompilers[target];
  await buildObserver(path.join(dist, 'observer.so'), compiler);
  await buildGuard(path.join(dist, 'guard.so'), compiler);
}
