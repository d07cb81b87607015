import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { compileShared } from '../../scripts/compile.mjs';
import { findTool } from '../../scripts/tools.mjs';
import { matchingPaths } from '../../src/runtimes/matching-paths';
import { oncePerRun } from '../support/once-per-run';
import { scratchFolder } from '../support/scratch';

function release(version) {
  const prefix = findTool(`pytorch-${version}`) ?? '';
  const [torch = ''] = prefix ? matchingPaths(prefix, 'lib/python*/site-packages/torch') : [];
  return {
    version,
    prefix,
    packages: path.dirname(torch),
    needs: { [`conda-forge pytorch-${version}`]: prefix },
    include: [`-I${prefix}/include`, `-I${torch}/include`],
    // No run path, as with torch.utils.cpp_extension.
    link: [`-L${torch}/lib`, `-L${prefix}/lib`, '-Wl,--no-as-needed', '-lc10', '-ltorch_cpu'],
  };
}

export const oldTorch = release('2.3.1');
export const newTorch = release('2.13.0');
export const torches = [oldTorch, newTorch];

export const sourceOf = (name) => path.join(import.meta.dirname, `${name}.cpp`);

/** The line of a fixture on which some text first stands. */
export const lineOf = (name, text) =>
  readFileSync(sourceOf(name), 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

/** Links a fixture as `output`. Only the first use of its compiler flags compiles it. */
export const build = (name, { include, link }, output, flags = []) =>
  compileShared(sourceOf(name), output, [
    '-std=c++20',
    '-g0',
    '-Wno-all',
    ...include,
    ...link,
    ...flags,
  ]);

/** A library of scenes.cpp, in a folder of its own unless one is given. */
export async function scene(name, torch = newTorch, folder = scratchFolder()) {
  const built = await oncePerRun(`scenes-${torch.version}`, (place) =>
    build('scenes', torch, path.join(place, 'scenes.so')),
  );
  const library = path.join(folder, `lib${name}.so`);
  copyFileSync(path.join(built, 'scenes.so'), library);
  return library;
}

/** With no environment active, whatever the shell that runs the tests has. */
export const bare = { env: { ...process.env, VIRTUAL_ENV: '', CONDA_PREFIX: '' } };
