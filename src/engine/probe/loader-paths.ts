// The loader splits its variables at colons, semicolons and, in LD_PRELOAD, spaces, and it expands
// $ORIGIN and its like. Nothing can be quoted, so such a folder is named through a link.
import { existsSync, openSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { makeWorkFolder } from './work-folder';

const misreadInSearchPath = /[:;]|\$\{?(ORIGIN|LIB|PLATFORM)\b/;
const isMisreadInPreload = (text: string) => text.includes(' ') || misreadInSearchPath.test(text);

const links = new Map<string, string>();
let home: string | undefined;

function makeHome(): string | undefined {
  const folder = makeWorkFolder()?.folder;
  if (!folder) return undefined;
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return isMisreadInPreload(folder) ? `/proc/${process.pid}/fd/${openSync(folder, 'r')}` : folder;
}

/** The folder itself if no link can be made, which leaves it to the loader to complain. */
function linkTo(folder: string): string {
  if (process.platform !== 'linux') return folder;
  // A system's cleaner may remove old temporary files under an editor that stays open.
  if (!home || !existsSync(home)) home = makeHome();
  if (!home) return folder;
  const link = links.get(folder) ?? path.join(home, String(links.size));
  try {
    symlinkSync(path.resolve(folder), link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') return folder;
  }
  links.set(folder, link);
  return link;
}

/** A folder as LD_LIBRARY_PATH can name it. */
export function loaderFolder(folder: string): string {
  return misreadInSearchPath.test(folder) ? linkTo(folder) : folder;
}

/** A library as LD_PRELOAD can name it. It keeps its neighbours, which $ORIGIN may lead to. */
export function loaderFile(file: string): string {
  const folder = path.dirname(file);
  return isMisreadInPreload(folder) ? path.join(linkTo(folder), path.basename(file)) : file;
}
