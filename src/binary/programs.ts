import { execFile } from 'node:child_process';
import { accessSync, constants, readdirSync } from 'node:fs';
import path from 'node:path';

const longestRun = 60_000;

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Looks on PATH, where Debian may have only a name with a version, such as llvm-symbolizer-14. */
export function findProgram(name: string): string | undefined {
  // A relative entry would run whatever the project holds under that name.
  const folders = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder));
  const isVersioned = (file: string) => /^(.+)-\d+$/.exec(file)?.[1] === name;
  return (
    folders.map((folder) => path.join(folder, name)).find(isRunnable) ??
    folders
      .flatMap((folder) =>
        namesIn(folder)
          .filter(isVersioned)
          .map((file) => path.join(folder, file)),
      )
      .find(isRunnable)
  );
}

/** What a program prints for `input`, even if it then fails. */
export function outputOf(program: string, args: string[], input: string): Promise<string> {
  // With no servers named, these tools fetch no debug information from the network.
  const env = { ...process.env, DEBUGINFOD_URLS: '', LC_ALL: 'C' };
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { env, timeout: longestRun, maxBuffer: 2 ** 28 },
      (_error, stdout) => resolve(stdout),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
