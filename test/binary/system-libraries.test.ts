// The readers, against the system's own tools on the system's own libraries.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleLibraries } from '../../scripts/system-libraries.mjs';
import { resolveDependencies } from '../../src/binary/dependency-tree';
import { readBinary, readLinkage } from '../../src/binary/read-binary';
import { systemCache } from '../../src/binary/system-cache';
import { unresolved } from '../../src/binary/unmet-needs';
import { flatten } from '../../src/data/links';
import { describeWith } from '../support/needs';

const count = 320;
const libraries = sampleLibraries(systemCache, readLinkage, count);
const env = { PATH: process.env.PATH, LC_ALL: 'C' };
const distinct = (items) => [...new Set(items)].sort();

function output(program, ...args) {
  const { stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    env,
    maxBuffer: 1 << 28,
  });
  return stdout + stderr;
}

describeWith(
  { [`${count} system libraries`]: libraries.length === count },
  "the system's libraries",
  () => {
    test('resolve as ldd -r resolves them', () => {
      for (const file of libraries) {
        const { binary } = readBinary(file, () => false);
        const { files, dependencies } = resolveDependencies({ path: file, linkage: binary }, []);
        const text = output('ldd', '-r', file);
        const all = (pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
        // ldd is the loader, and lists itself whether or not it is needed.
        const others = (paths) =>
          distinct(
            paths.map((each) => realpathSync(each)).filter((each) => !/\/ld-[^/]+$/.test(each)),
          );
        expect({
          file,
          found: others(files.slice(1).map(({ path }) => path)),
          missing: distinct(
            flatten(dependencies).flatMap(({ dependency }) =>
              dependency.status === 'missing' ? dependency.name : [],
            ),
          ),
          undefined: distinct(unresolved(binary.imports, files).map(({ name }) => name)),
        }).toEqual({
          file,
          found: others(all(/(\/\S+) \(0x/g)),
          missing: distinct(all(/(\S+) => not found/g)),
          undefined: distinct(
            [...text.matchAll(/undefined symbol: ([^\s,]+).*\((.+)\)/g)].flatMap(
              ([, name, user]) => (user === file ? name : []),
            ),
          ),
        });
      }
    });

    test('have the symbols that readelf shows', () => {
      for (const file of libraries) {
        const rows = [
          ...output('readelf', '--dyn-syms', '--wide', file).matchAll(
            /^ *\d+: \S+ +\S+ .+? (GLOBAL|WEAK|UNIQUE|<OS specific>: 10) .+ (UND|ABS|COM|\d+) ([^@\s]+)(?:@+(\S+))?/gm,
          ),
        ];
        const { binary } = readBinary(file, () => true);
        expect({
          file,
          exports: binary.exports,
          imports: binary.imports.map(({ name, weak, version }) => [name, weak, version]),
        }).toEqual({
          file,
          exports: rows.filter(([, , section]) => section !== 'UND').map(([, , , name]) => name),
          imports: rows
            .filter(([, , section]) => section === 'UND')
            .map(([, bound, , name, version]) => [name, bound === 'WEAK', version]),
        });
      }
    });
  },
);
