import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';

function matches(folder: string, [part, ...rest]: string[]): string[] {
  if (!existsSync(folder)) return [];
  if (part === undefined) return [folder];
  if (!part.endsWith('*')) return matches(path.join(folder, part), rest);
  try {
    const names = readdirSync(folder).filter((name) => name.startsWith(part.slice(0, -1)));
    return names.sort().flatMap((name) => matches(path.join(folder, name), rest));
  } catch {
    return [];
  }
}

/** A part of the pattern may end in `*`. Every load asks this, and a glob library takes longer to start than it does. */
export const matchingPaths = (folder: string, pattern: string) =>
  matches(folder, pattern.split('/'));
