import { execFile } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { scratchFolder } from '../support/scratch';
import { vsixFor } from '../support/vsix';

/** Unpacks a target's package, and gives the extension's folder. The .vsix lies beside it. */
export async function unpackedPackage(target) {
  const folder = scratchFolder();
  const vsix = path.join(folder, 'opvet.vsix');
  copyFileSync(await vsixFor(target), vsix);
  await promisify(execFile)('unzip', ['-q', vsix, '-d', folder]);
  return path.join(folder, 'extension');
}
