// Compiles the observer and the guard, which ship built so that an installed Opvet needs no compiler.
import { readdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runCompiler } from './run-compiler.mjs';
import { root } from './paths.mjs';

// prettier-ignore
const sharedFlags = [
  '-std=gnu11', '-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', '-shared', '-fPIC', '-s',
  '-Wall', '-Wextra', '-Wno-unused-parameter', '-Werror',
  '-fvisibility=hidden', '-fasynchronous-unwind-tables',
  // Lazy binding would call the loader from signal handlers.
  '-Wl,-z,now',
];

// The guard must share the unwinder that C++ code throws with. See also old_glibc.h.
// Other libraries call it until the process ends, so it is never unloaded.
const guardFlags = [
  '-O2',
  '-shared-libgcc',
  '-Wl,-z,nodelete,--no-as-needed',
  '-l:libpthread.so.0',
];

// prettier-ignore
const observerFlags = [
  // The wrappers of dlopen and dlsym need tail calls.
  '-O2', '-foptimize-sibling-calls',
  // Built-in knowledge of malloc and free would let the compiler drop or reorder the wrappers' calls.
  '-fno-builtin',
  '-ftls-model=initial-exec',
  // See stack.c.
  '-static-libgcc', '-Wl,--wrap=_Unwind_Find_FDE',
  '-Wl,--wrap=_dl_find_object,--wrap=pthread_once,--wrap=__pthread_key_create',
  // Before glibc 2.34, the functions that the observer wraps are in these.
  '-Wl,--no-as-needed', '-l:libdl.so.2', '-l:libpthread.so.0',
];

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function buildLibrary(folder, flags, output, compiler) {
  const sourceFolder = path.join(root, folder);
  const files = readdirSync(sourceFolder).map((name) => path.join(sourceFolder, name));
  if ([...files, fileURLToPath(import.meta.url)].every((file) => modified(file) < modified(output)))
    return;
  // A running program may have the old file mapped, and writing over it would crash that program.
  const fresh = `${output}.${process.pid}`;
  await runCompiler(compiler, [
    ...files.filter((file) => file.endsWith('.c')),
    '-o',
    fresh,
    ...sharedFlags,
    ...flags,
  ]);
  renameSync(fresh, output);
}

export const buildObserver = (output, compiler) =>
  buildLibrary('src/observer', observerFlags, output, compiler);

export const buildGuard = (output, compiler) =>
  buildLibrary('src/guard', guardFlags, output, compiler);
