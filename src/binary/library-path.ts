import { realpath } from 'node:fs/promises';
import path from 'node:path';

/** The one spelling of a library's path. A file that is gone keeps the absolute form of its own. */
export async function libraryPath(spelling: string): Promise<string> {
  return realpath(spelling).catch(() => path.resolve(spelling));
}
