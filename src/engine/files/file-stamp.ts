import { stat } from 'node:fs/promises';

/** Differs between two builds at one path. Undefined when there is no file. */
export async function stampOf(file: string): Promise<string | undefined> {
  const status = await stat(file, { bigint: true }).catch(() => undefined);
  if (!status?.isFile()) return undefined;
  return [status.ino, status.size, status.mtimeNs, status.ctimeNs].join(':');
}

/**
 * Gives nothing if the file was rewritten or deleted during `work`. Code that changes under a
 * process crashes it, which is no fault of either build.
 */
export async function ifUnchanged<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
  const before = await stampOf(file);
  const working = work();
  await working.catch(() => undefined);
  return (await stampOf(file)) === before ? working : undefined;
}
