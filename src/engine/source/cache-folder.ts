import { homedir } from 'node:os';
import path from 'node:path';

/** Opvet's folder in the user's cache, if the user has one. */
export function userCacheFolder(): string | undefined {
  const { XDG_CACHE_HOME = '' } = process.env;
  // A relative path would lead into the project.
  const base = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : usualFolder();
  return path.isAbsolute(base) ? path.join(base, 'opvet') : undefined;
}

function usualFolder(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? '';
  try {
    return path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  } catch {
    // A container's user may have no home.
    return '';
  }
}
