// Keeps what a scan has learnt, in one file for each project. A fault here only costs time.
import { createHash, randomUUID } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { distFile } from '../../data/dist-file';
import type { Memory } from '../../source/reuse/memory';

export interface ScanCache {
  read(): Memory | undefined;
  write(memory: Memory): void;
}

export const cacheLimits = { bytes: 200 * 2 ** 20, entries: 500 };

/** An entry, or what an interrupted write left of one. */
const entryName = /^scan-[\da-f]{40}/;
const checksumLength = 20;

/** `project` says what is scanned, and with which settings. */
export function openScanCache(folder: string, project: unknown): ScanCache | undefined {
  const name = unlessFailing(() => `scan-${keyOf(project)}`);
  if (!name) return undefined;
  const file = path.join(folder, name);
  const checksumOf = (data: Buffer) => createHash('sha1').update(name).update(data).digest();

  function read(): Memory | undefined {
    const stats = lstatSync(file);
    // In a shared folder, another user could write an entry that hides findings.
    if (!stats.isFile() || stats.uid !== (process.getuid?.() ?? stats.uid)) return undefined;
    if (stats.size > cacheLimits.bytes) return undefined;
    const bytes = readFileSync(file);
    const data = bytes.subarray(checksumLength);
    if (!checksumOf(data).equals(bytes.subarray(0, checksumLength))) return undefined;
    unlessFailing(() => utimesSync(file, new Date(), new Date()));
    return deserialize(data) as Memory;
  }

  function write(memory: Memory): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const data = serialize(memory);
    const draft = `${file}.${randomUUID()}`;
    try {
      writeFileSync(draft, Buffer.concat([checksumOf(data), data]), { mode: 0o600 });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
      trim(folder);
    }
  }

  return { read: () => unlessFailing(read), write: (memory) => unlessFailing(() => write(memory)) };
}

/** Opvet's version counts as its code, since two builds may have one version number. */
function keyOf(project: unknown): string {
  const hash = createHash('sha1').update(
    JSON.stringify([project, process.versions.v8, process.getuid?.()]),
  );
  const code = readdirSync(distFile()).filter((name) => /\.(js|wasm)$/.test(name));
  for (const name of code.sort()) hash.update(readFileSync(distFile(name)));
  return hash.digest('hex');
}

/** Removes the entries that were used longest ago, down to the limits. */
function trim(folder: string): void {
  const entries = readdirSync(folder)
    .filter((name) => entryName.test(name))
    .flatMap((name) => {
      const file = path.join(folder, name);
      const stats = lstatSync(file, { throwIfNoEntry: false });
      return stats ? { file, size: stats.size, used: stats.mtimeMs } : [];
    })
    .sort((left, right) => right.used - left.used);
  let { bytes, entries: places } = cacheLimits;
  for (const { file, size } of entries) {
    if (size > bytes || places === 0) unlessFailing(() => rmSync(file));
    else [bytes, places] = [bytes - size, places - 1];
  }
}

function unlessFailing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
