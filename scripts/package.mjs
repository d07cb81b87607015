// Builds and writes a .vsix: node scripts/package.mjs [--target PLATFORM] [--no-build] [output path]
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { extensionPage, root } from './paths.mjs';
import { addNativeFiles, nativeFiles, targets, thisTarget } from './targets.mjs';

const { values, positionals } = parseArgs({
  options: { 'no-build': { type: 'boolean' }, target: { type: 'string', default: thisTarget } },
  allowPositionals: true,
});
const { target } = values;
if (target !== thisTarget && !targets.includes(target)) {
  console.error(`There is no target ${target}. Choose from ${targets.join(', ')}.`);
  process.exit(2);
}
if (!values['no-build']) await import('./build.mjs');

const { name, version } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));

function packageFrom(folder) {
  return createVSIX({
    cwd: folder,
    packagePath: path.resolve(
      positionals[0] ?? path.join(root, `${name}-${target}-${version}.vsix`),
    ),
    target,
    // The bundles in dist/ hold every dependency.
    dependencies: false,
    readmePath: extensionPage,
    allowMissingRepository: true,
  });
}

/** Works on a copy, so that dist/ stays fit to run here. */
async function packageForOther() {
  const isNative = (file) => nativeFiles.some((each) => file.startsWith(`dist/${each}`));
  const files = await listFiles({
    cwd: root,
    packageManager: PackageManager.None,
    readmePath: extensionPage,
  });
  const copy = mkdtempSync(path.join(tmpdir(), 'opvet-package-'));
  try {
    for (const file of [...files.filter((each) => !isNative(each)), '.vscodeignore'])
      cpSync(path.join(root, file), path.join(copy, file));
    await addNativeFiles(target, path.join(copy, 'dist'));
    await packageFrom(copy);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

await (target === thisTarget ? packageFrom(root) : packageForOther());
