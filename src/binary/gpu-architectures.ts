// The GPUs that a library has code for, from the containers that nvcc puts in `.nv_fatbin`.
import type { FileBytes } from './file-bytes';
import { structure } from './structure';

const containerMagic = 0xba55ed50;
const kinds: Record<number, string | undefined> = { 1: 'compute', 2: 'sm' };
const suffixes = { a: 0x100000, f: 0x200000 };

/** Machine code with no kernel in it is smaller than this. The link step adds such code for its default GPU. */
const smallestKernel = 2048;

/** Such as `sm_80` for machine code and `compute_86` for PTX. A damaged section gives what came before. */
export function gpuArchitectures(bytes: FileBytes, start: number, size: number): string[] {
  const container = structure(bytes, { magic: 4, version: 2, headerSize: 2, size: 8 });
  // prettier-ignore
  const entry = structure(bytes, {
    kind: 2, version: 2, headerSize: 4, size: 8, packedSize: 4, options: 4, codeVersion: 4, architecture: 4,
    nameAt: 4, nameSize: 4, flags: 4, moreFlags: 4, reserved: 8, unpackedSize: 8,
  });
  const end = Math.min(start + size, bytes.size);
  const found = new Set<string>();
  for (let at = start; at + container.size <= end;) {
    const header = container.read(at);
    if (header.magic !== containerMagic || header.headerSize < container.size) break;
    const last = Math.min(at + header.headerSize + header.size, end);
    const entries = [];
    for (at += header.headerSize; at + entry.size <= last;) {
      const each = entry.read(at);
      entries.push(each);
      at += Math.max(each.headerSize + each.size, entry.size);
    }
    at = start + Math.ceil((last - start) / 8) * 8;
    const isEmpty = entries.every(
      (each) => kinds[each.kind] === 'sm' && (each.unpackedSize || each.size) < smallestKernel,
    );
    for (const { kind, architecture, flags } of isEmpty ? [] : entries) {
      const suffix = Object.entries(suffixes).find(([, bit]) => flags & bit)?.[0] ?? '';
      if (kinds[kind]) found.add(`${kinds[kind]}_${architecture}${suffix}`);
    }
  }
  const isMachineCode = (name: string) => Number(name.startsWith('sm'));
  return [...found].sort(
    (a, b) => isMachineCode(b) - isMachineCode(a) || a.localeCompare(b, 'en', { numeric: true }),
  );
}
