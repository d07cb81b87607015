// A throwaway folder for each job, so that a plugin's stray files do not land in the project.
import { mkdtempSync, rmdirSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

const namePattern = /^opvet-job-(\d+)-\w{6}$/;

/** Undefined when the temporary folder is full or read-only. Loading does not depend on it. */
function createFolder(): string | undefined {
  try {
    return mkdtempSync(path.join(tmpdir(), `opvet-job-${process.pid}-`));
  } catch {
    return undefined;
  }
}

async function removeFolder(folder: string): Promise<void> {
  try {
    rmdirSync(folder);
  } catch {
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

export async function withWorkFolder<T>(
  work: (folder: string | undefined) => Promise<T>,
): Promise<T> {
  const folder = createFolder();
  try {
    return await work(folder);
  } finally {
    if (folder) await removeFolder(folder);
  }
}

function isGone(pid: number): boolean {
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
