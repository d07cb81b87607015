// Compiles the observer, which ships built so that an installed Opvet needs no compiler.
import { readdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runCompiler } from './run-compiler.mjs';
import { root } from './paths.mjs';

const sourceFolder = path.join(root, 'src/observer');

// prettier-ignore
const flags = [
  '-std=gnu11', '-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', '-shared', '-fPIC', '-s',
  '-Wall', '-Wextra', '-Wno-unused-parameter', '-Werror',
  // The wrappers of dlopen and dlsym need tail calls.
  '-O2', '-foptimize-sibling-calls',
  // Built-in knowledge of malloc and free would let the compiler drop or reorder the wrappers' calls.
  '-fno-builtin',
  '-fvisibility=hidden', '-ftls-model=initial-exec', '-fasynchronous-unwind-tables',
  // Lazy binding would call the loader from signal handlers.
  '-Wl,-z,now',
  // See stack.c.
  '-static-libgcc', '-Wl,--wrap=_Unwind_Find_FDE',
  '-Wl,--wrap=_dl_find_object,--wrap=pthread_once,--wrap=__pthread_key_create',
  // Before glibc 2.34, the functions that the observer wraps are in these.
  '-Wl,--no-as-needed', '-l:libdl.so.2', '-l:libpthread.so.0',
];

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export async function buildObserver(output, compiler) {
  const files = readdirSync(sourceFolder).map((name) => path.join(sourceFolder, name));
  if ([...files, fileURLToPath(import.meta.url)].every((file) => modified(file) < modified(output)))
    return;
  // A running program may have the old file mapped, and writing over it would crash that program.
  const fresh = `${output}.${process.pid}`;
  await runCompiler(compiler, [
    ...files.filter((file) => file.endsWith('.c')),
    '-o',
    fresh,
    ...flags,
  ]);
  renameSync(fresh, output);
}
