// Variables and relative paths in settings. VS Code resolves neither for an extension.
import { homedir } from 'node:os';
import path from 'node:path';
import { InputError } from '../../data/input-error';
import { isWithin } from '../../data/paths';
import type { RootedGlob } from '../../data/settings';

export interface Folder {
  name: string;
  path: string;
}

/** Where a setting is read: `folder` is the one that it belongs to. */
export interface Scope {
  folder?: Folder;
  folders: Folder[];
}

const variable = /\$\{(workspaceFolder|userHome|env)(?::([^}]*))?\}/g;

/** Leaves other `${…}` text alone, as the loader gives a meaning to `${ORIGIN}` and its like. */
export function expandVariables(text: string, { folder, folders }: Scope): string {
  return text.replace(variable, (whole, kind: string, name: string | undefined) => {
    if (kind === 'userHome') return homedir();
    if (kind === 'env') return process.env[name ?? ''] ?? '';
    const named = name === undefined ? folder : folders.find((each) => each.name === name);
    if (!named) throw new InputError(`${whole} names no open folder`);
    return named.path;
  });
}

export function resolvePath(text: string, scope: Scope): string {
  const expanded = expandVariables(text.replace(/^~(?=$|[\\/])/, '${userHome}'), scope);
  if (path.isAbsolute(expanded)) return path.resolve(expanded);
  if (!scope.folder) throw new InputError(`${text} is a relative path, and no folder is open`);
  return path.resolve(scope.folder.path, expanded);
}

/** A path or glob from its own folder where possible, whose name may hold glob characters. */
export function resolvePattern(text: string, scope: Scope): RootedGlob {
  const absolute = resolvePath(text, scope);
  const known = [...scope.folders.map((folder) => folder.path), homedir()];
  const base = known.find((folder) => isInside(folder, absolute)) ?? path.parse(absolute).root;
  return { base, pattern: path.relative(base, absolute).replaceAll(path.sep, '/') };
}

export function isInside(folder: string, file: string): boolean {
  return path.relative(folder, file) !== '' && isWithin(folder, file);
}
