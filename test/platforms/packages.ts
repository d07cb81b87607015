import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../scripts/paths.mjs';
import { scratchFolder } from '../support/scratch';

const run = promisify(execFile);

/** Packages dist/ as it stands, and gives the extension's folder. The .vsix lies beside it. */
export async function unpackedPackage(target) {
  const folder = scratchFolder();
  const vsix = path.join(folder, 'opvet.vsix');
  const script = path.join(root, 'scripts/package.mjs');
  await run(process.execPath, [script, '--no-build', '--target', target, vsix]);
  await run('unzip', ['-q', vsix, '-d', folder]);
  return path.join(folder, 'extension');
}
