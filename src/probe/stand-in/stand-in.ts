import { writeFileSync } from 'node:fs';
import type { StandIn } from '../../model/probe';
import { libc } from '../system/libc';
import { openLibrary } from '../native';
import type { Pointer } from '../native';
import { standInImage } from './elf-image';

const closeOnExec = 1;

/**
 * Loads libraries that bind a plugin's imports to the addresses that `addressOf` gives. The loader
 * takes a loaded library for any later dependency with its soname, and so never looks for the real one.
 */
export function loadStandIns(standIns: StandIn[], addressOf: (name: string) => Pointer): void {
  if (process.platform !== 'linux') return;
  for (const { soname, symbols } of standIns) {
    const bound = symbols.map((symbol) => ({ ...symbol, address: addressOf(symbol.name) }));
    // The descriptor stays open: the loader would take another file under its name for this one.
    const descriptor = libc.createMemoryFile('opvet-stand-in', closeOnExec);
    writeFileSync(descriptor, standInImage(soname, bound));
    openLibrary(`/proc/self/fd/${descriptor}`, { global: true });
  }
}
