import type { Linkage, OtherFormat } from '../data/binary';
import type { FileBytes } from './file-bytes';

const machOMagics = ['cffaedfe', 'cefaedfe', 'cafebabe', 'cafebabf'];

/** Tells a file's format from its first bytes. */
export function formatOf(bytes: FileBytes): Linkage['format'] | OtherFormat {
  const head = bytes.at(0, Math.min(bytes.size, 1024));
  const text = head.toString('latin1');
  if ('\x7fELF'.startsWith(text.slice(0, 4))) return 'elf';
  if (text.startsWith('MZ') && head.includes(0)) return 'pe';
  if (machOMagics.includes(head.toString('hex', 0, 4))) return 'mach-o';
  if (/^!<(arch|thin)>\n/.test(text)) return 'archive';
  if (head.includes(0)) return 'data';
  if (/^version \S+git-lfs/.test(text)) return 'lfs-pointer';
  return /^\s*(GROUP|INPUT|OUTPUT_FORMAT)\s*\(/m.test(text) ? 'linker-script' : 'text';
}
