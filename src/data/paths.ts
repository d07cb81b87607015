import path from 'node:path';

/** Whether `file` is `folder` or lies below it. From another drive, the relative path is absolute. */
export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Where a report puts what concerns a whole program. One that comes from PATH keeps its bare name. */
export function programPath([name = '']: string[], cwd = '.'): string {
  return name.includes('/') ? path.resolve(cwd, name) : name;
}
