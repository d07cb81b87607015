// The ${…} variables of launch.json. VS Code resolves them only for a debugger.
import path from 'node:path';
import { InputError } from '../../data/input-error';
import { expandVariables } from '../../engine';
import type { Scope } from '../../engine';

export interface LaunchScope extends Scope {
  /** The file in the active editor. */
  file?: string;
  setting(name: string): unknown;
  /** Gives undefined if there is no such command. */
  command(id: string): Promise<unknown>;
}

const fromFile: Record<string, (file: string, folder: string) => string> = {
  file: (file) => file,
  fileBasename: (file) => path.basename(file),
  fileBasenameNoExtension: (file) => path.parse(file).name,
  fileExtname: (file) => path.extname(file),
  fileDirname: (file) => path.dirname(file),
  fileDirnameBasename: (file) => path.basename(path.dirname(file)),
  relativeFile: (file, folder) => path.relative(folder, file),
  relativeFileDirname: (file, folder) => path.relative(folder, path.dirname(file)) || '.',
};

async function valueOf(variable: string, scope: LaunchScope): Promise<unknown> {
  const [, kind = '', name = ''] = /^\$\{([^:]*):?(.*)\}$/.exec(variable) ?? [];
  const folder = () => expandVariables(`\${workspaceFolder${name && `:${name}`}}`, scope);
  switch (kind) {
    case 'userHome':
    case 'env':
      return expandVariables(variable, scope);
    case 'workspaceFolder':
    case 'workspaceRoot':
    case 'cwd':
      return folder();
    case 'workspaceFolderBasename':
      return path.basename(folder());
    case 'pathSeparator':
    case '/':
      return path.sep;
    case 'config':
      return scope.setting(name);
    case 'command':
      return scope.command(name);
  }
  if (!Object.hasOwn(fromFile, kind)) throw new InputError(`Opvet cannot resolve ${variable}`);
  if (!scope.file) throw new InputError(`${variable} needs a file in the active editor`);
  return fromFile[kind]?.(scope.file, scope.folder?.path ?? '');
}

/** Each variable is resolved once, since a command may ask the user or start a build. */
export function createExpander(scope: LaunchScope): (text: string) => Promise<string> {
  const known = new Map<string, string>();
  return async (text) => {
    const variables = /\$\{[^}]+\}/g;
    for (const [variable] of text.matchAll(variables)) {
      const value = known.get(variable) ?? (await valueOf(variable, scope));
      if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean')
        throw new InputError(`${variable} has no value`);
      known.set(variable, String(value));
    }
    return text.replace(variables, (variable) => known.get(variable) ?? variable);
  };
}
