import path from 'node:path';

/** Where a report puts what concerns a whole program. One that comes from PATH keeps its bare name. */
export function programPath([name = '']: string[], cwd = '.'): string {
  return name.includes('/') ? path.resolve(cwd, name) : name;
}
