// A throwaway folder for each job, so that a plugin's stray files do not land in the project.
import { lstatSync, mkdtempSync, readdirSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isGone } from './descendants';
import { ifKilled } from './clean-up-if-killed';

const namePattern = /^opvet-job-(\d+)-\w{6}$/;

const mostMirrored = 1000;

/** Loading depends on none of what is done here, so a full or read-only folder is no error. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

async function removeFolder(folder: string): Promise<void> {
  // Anyone can leave a link of this name, and what it leads to is not ours to remove.
  if (!attempt(() => lstatSync(folder).isDirectory())) return;
  try {
    // Usually there are only links, and this is several times quicker than rm.
    for (const name of readdirSync(folder)) unlinkSync(path.join(folder, name));
    rmdirSync(folder);
  } catch {
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

/**
 * Links what is in `sources` into `folder`, so that a plugin finds its files by a relative path as
 * it would in a host that runs there. The earliest source has the name.
 */
export function mirrorInto(folder: string, sources: string[]): void {
  const links = new Map<string, string>();
  for (const source of sources.toReversed()) {
    const names = attempt(() => readdirSync(source)) ?? [];
    if (names.length <= mostMirrored)
      for (const name of names) links.set(name, path.join(source, name));
  }
  for (const [name, target] of links) attempt(() => symlinkSync(target, path.join(folder, name)));
}

/** Removes the folders of an Opvet that was killed together with its clean-up shell. */
async function sweep(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = namePattern.exec(name)?.[1];
    if (owner && isGone(Number(owner))) await removeFolder(path.join(tmpdir(), name));
  }
}

let swept: Promise<void> | undefined;

/** A new folder that does not outlast this process, if one can be made. */
export function makeWorkFolder() {
  swept ??= sweep();
  const prefix = path.resolve(tmpdir(), `opvet-job-${process.pid}-`);
  const folder = attempt(() => mkdtempSync(prefix));
  if (!folder) return undefined;
  const withdraw = ifKilled({ folder: path.basename(folder) });
  return { folder, remove: () => removeFolder(folder).then(withdraw) };
}

export async function withWorkFolder<T>(
  work: (folder: string | undefined) => Promise<T>,
): Promise<T> {
  const made = makeWorkFolder();
  try {
    return await work(made?.folder);
  } finally {
    await made?.remove();
  }
}
