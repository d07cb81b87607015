import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { definesAny, readBinary, readDefined } from '../../src/binary/read-binary';
import { compileLibrary } from '../support/compile';
import { scratchFolder } from '../support/scratch';

const source = `
#include <stdio.h>
__attribute__((weak)) void perhaps(void);
__attribute__((visibility("hidden"))) int hidden;
int shown(void) { perhaps(); return puts("shown") + hidden; }`;

const everything = () => true;
const file = path.join(scratchFolder(), 'libchanged.so');
let whole;

function read(bytes) {
  writeFileSync(file, bytes);
  return readBinary(file, everything);
}

beforeAll(async () => {
  whole = readFileSync(
    await compileLibrary(source, {
      flags: ['-s', '-Wl,-soname,libx.so.1,-rpath,$ORIGIN/lib:/opt,--enable-new-dtags'],
    }),
  );
});

test('reads what the loader reads', () => {
  const { binary } = read(whole);
  expect(binary).toMatchObject({
    type: 'shared-library',
    architecture: process.arch,
    soname: 'libx.so.1',
    runpath: ['$ORIGIN/lib', '/opt'],
    exports: ['shown'],
  });
  expect(binary.needed).toContain('libc.so.6');
  expect(binary.imports).toContainEqual({ name: 'perhaps', weak: true });
  expect(binary.imports).toContainEqual({
    name: 'puts',
    weak: false,
    library: 'libc.so.6',
    version: expect.stringMatching(/^GLIBC_/),
  });
});

test.each(['gnu', 'sysv'])('needs no section headers, with a %s hash table', async (style) => {
  const bytes = readFileSync(
    await compileLibrary(source, { flags: [`-Wl,--hash-style=${style}`] }),
  );
  const withSections = read(bytes);
  const [sectionsAt, sectionCount] = [0x28, 0x3c];
  bytes.writeBigUInt64LE(0n, sectionsAt);
  bytes.writeUInt16LE(0, sectionCount);
  expect(withSections.binary.exports).toEqual(['shown']);
  expect(read(bytes)).toEqual(withSections);
});

test('every shortened file is truncated', () => {
  const property = fc.property(fc.integer({ min: 1, max: whole.length - 1 }), (length) => {
    expect(read(whole.subarray(0, length)).problem.cause).toBe('truncated');
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('names that run into each other are damage, not a reason to fill the memory', async () => {
  const functions = Array.from(
    { length: 1500 },
    (_, index) => `int name_${index}_${'x'.repeat(30)};`,
  );
  const bytes = readFileSync(await compileLibrary(functions.join(''), { flags: ['-s'] }));
  bytes.fill('x', bytes.indexOf('name_'), bytes.lastIndexOf('name_'));
  expect(read(bytes).problem).toEqual({ cause: 'damaged', detail: 'its names overlap' });
});

test('a mutated file gives facts or a problem, never an exception', () => {
  // The headers and tables are at the two ends.
  const offset = fc.oneof(
    fc.nat(1500),
    fc.nat(4000).map((back) => whole.length - 1 - back),
  );
  const property = fc.property(
    fc.array(fc.tuple(offset, fc.nat(255)), { maxLength: 30 }),
    (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of changes) bytes[at] = value;
      const { binary, problem } = read(bytes);
      expect(Boolean(binary)).not.toBe(Boolean(problem));
      expect(readDefined(file, [{ name: 'shown' }, { name: 'absent' }]).length).toBeLessThan(2);
      expect(definesAny(file, (name) => name === 'absent')).toBe(false);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 1000 });
});
