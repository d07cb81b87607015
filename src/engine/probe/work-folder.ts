// A throwaway folder for each job, so that a plugin's stray files do not land in the project.
import { mkdtempSync, readdirSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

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

export async function withWorkFolder<T>(
  work: (folder: string | undefined) => Promise<T>,
): Promise<T> {
  const folder = attempt(() => mkdtempSync(path.join(tmpdir(), `opvet-job-${process.pid}-`)));
  try {
    return await work(folder);
  } finally {
    if (folder) await removeFolder(folder);
  }
}

export function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes the folders of an Opvet that was killed in mid-job. */
export async function sweepWorkFolders(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = namePattern.exec(name)?.[1];
    if (owner && isGone(Number(owner))) await removeFolder(path.join(tmpdir(), name));
  }
}
