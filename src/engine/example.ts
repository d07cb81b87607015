// The example that ships with the extension: a copy that the user may edit, and its build.
import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { findProgram } from '../binary/programs';
import { InputError, messageOf } from '../data/input-error';

export const exampleFiles = {
  plugin: 'ort-ops/ops.c',
  header: 'include/ort_abi.h',
  host: 'host/host.c',
};

const compilers = ['cc', 'gcc', 'clang'];
const longestBuildSeconds = 120;
const longestComplaint = 500;

interface Toolchain {
  programSuffix: string;
  library: string;
  flags: string[];
  advice: string;
}

const unix: Toolchain = {
  programSuffix: '',
  library: 'libort_ops.so',
  flags: ['-fPIC'],
  advice: 'Install gcc or clang',
};

const toolchains: Partial<Record<NodeJS.Platform, Toolchain>> = {
  darwin: { ...unix, library: 'libort_ops.dylib', advice: 'Run xcode-select --install' },
  win32: {
    programSuffix: '.exe',
    library: 'ort_ops.dll',
    // clang refuses -fPIC when it targets Microsoft's runtime.
    flags: [],
    advice: 'Put MinGW-w64 or LLVM on PATH and restart the editor',
  },
};

/** Copies those of the example's files that `folder` lacks. One that is there stays as it is. */
export async function copyExample(shipped: string, folder: string): Promise<void> {
  try {
    for (const name of Object.values(exampleFiles))
      await writeNew(path.join(folder, name), await readFile(path.join(shipped, name)));
  } catch (error) {
    throw new InputError(`The example cannot be copied to ${folder}: ${messageOf(error)}`);
  }
}

async function writeNew(file: string, content: Buffer): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, content, { flag: 'wx' }).catch(async (error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return;
    // Half a file would pass for an edited one next time.
    await rm(file, { force: true });
    throw error;
  });
}

/** Compiles the plugin in a copy of the example, and gives the library's path. */
export function buildExample(folder: string, platform = process.platform): Promise<string> {
  const { programSuffix, library, flags, advice } = toolchains[platform] ?? unix;
  const compiler = compilers.map((name) => findProgram(name + programSuffix)).find(Boolean);
  if (!compiler) {
    const lack = `The example needs a C compiler, and PATH has none of ${compilers.join(', ')}.`;
    return Promise.reject(new InputError(`${lack} ${advice}, then try again.`));
  }

  const { plugin, header } = exampleFiles;
  const args = ['-shared', '-g', ...flags, `-I${path.dirname(header)}`, plugin, '-o', library];
  const options = { cwd: folder, timeout: longestBuildSeconds * 1000, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(compiler, args, options, (error, _stdout, stderr) => {
      if (!error) {
        resolve(path.join(folder, library));
        return;
      }
      const silence = error.killed ? `it took over ${longestBuildSeconds} s.` : error.message;
      const complaint = (stderr.trim() || silence).replace(/\s+/g, ' ').slice(0, longestComplaint);
      reject(new InputError(`${compiler} could not build the example: ${complaint}`));
    });
  });
}
