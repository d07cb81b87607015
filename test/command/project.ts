// A project folder with the library of ops.c, and `opvet run` in it.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { compileShared } from '../../scripts/compile.mjs';
import { root } from '../../scripts/paths.mjs';
import { opvet, opvetJson } from '../support/cli';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

export const buildOps = (file, domain = 'test') =>
  compileShared(path.join(root, 'test/command/ops.c'), file, [`-DDOMAIN_NAME="${domain}"`]);

export const casesText = (cases) => JSON.stringify({ version: 1, cases }, undefined, 2);

/** A line of words, or a list of them. */
const wordsOf = (parts) => parts.flatMap((part) => (Array.isArray(part) ? part : part.split(' ')));

export async function project(files = {}, runtime = npmRuntime) {
  const folder = scratchFolder({ 'opvet.json': JSON.stringify({ runtime }), ...files });
  const at = (name) => path.join(folder, name);
  return {
    folder,
    at,
    library: await buildOps(at('libops.so')),
    write: (name, content) => writeFileSync(at(name), content),
    text: (...parts) => opvet(['run', 'libops.so', ...wordsOf(parts)], { cwd: folder }),
    json: (...parts) => opvetJson(['run', 'libops.so', ...wordsOf(parts)], { cwd: folder }),
  };
}
