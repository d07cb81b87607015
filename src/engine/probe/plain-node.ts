// The desktop editor's Node is Electron, which replaces malloc and free. Under it, a check sees
// neither a leak nor a write to freed memory.
import { findProgram, outputOf } from '../../binary/programs';
import { fileKind } from '../files/file-kind';

const oldestNode = 20;

/** Asks Node itself, since what is on PATH may be a version manager's script. */
const pathIfSuitable = `
  if (parseInt(process.versions.node) >= ${oldestNode} && process.arch === '${process.arch}' && !process.versions.electron)
    process.stdout.write(process.execPath);`;

/** The program that runs the probe for a check: this one, unless it is Electron and PATH has a Node. */
export async function nodeForChecks(): Promise<string> {
  const isElectron = process.platform === 'linux' && 'electron' in process.versions;
  const found = isElectron && findProgram('node');
  const plain = found && (await outputOf(found, ['-'], pathIfSuitable));
  return plain && fileKind(plain) === 'file' ? plain : process.execPath;
}
