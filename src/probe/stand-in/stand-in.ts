import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../data/input-error';
import type { BoundSymbol, PluginJob, StandIn } from '../../data/probe';
import type { Pointer } from '../native';
import { libc } from '../system/libc';
import { loadFile } from '../system/load-file';
import { elfImage } from './elf-image';
import { peImage } from './pe-image';

const closeOnExec = 1;

function loadFromMemory(soname: string, symbols: BoundSymbol[]): void {
  // The descriptor stays open: the loader would take another file under its name for this one.
  const descriptor = libc.createMemoryFile('opvet-stand-in', closeOnExec);
  writeFileSync(descriptor, elfImage(soname, symbols));
  loadFile(`/proc/self/fd/${descriptor}`, { global: true });
}

/** Windows loads only from a file, and knows a DLL by that file's name. */
function loadFromFolder(name: string, symbols: BoundSymbol[], workFolder?: string): void {
  // Every import names its DLL, so a stand-in for those that name none has no use.
  if (!/\.dll$/i.test(name)) return;
  try {
    if (!workFolder) throw new Error('there is no temporary folder to write to');
    // The work folder itself may have a link to the real DLL under that name.
    const file = path.join(mkdtempSync(path.join(workFolder, 'stand-in-')), path.basename(name));
    writeFileSync(file, peImage(name, symbols));
    loadFile(file);
  } catch (error) {
    throw new Error(`It could not stand in for ${name}: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Loads libraries that bind a plugin's imports to the addresses that `addressOf` gives. The loader
 * takes a loaded library for any later dependency with its name, and so never looks for the real one.
 * macOS gets none.
 */
export function loadStandIns(
  standIns: StandIn[],
  addressOf: (name: string) => Pointer,
  { workFolder }: PluginJob,
): void {
  for (const { soname, symbols } of standIns) {
    const bound = symbols.map((symbol) => ({ ...symbol, address: addressOf(symbol.name) }));
    if (process.platform === 'linux') loadFromMemory(soname, bound);
    else if (process.platform === 'win32') loadFromFolder(soname, bound, workFolder);
  }
}
