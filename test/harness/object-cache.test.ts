// The cache of compiled fixtures. A stale entry would let other tests pass on the wrong binary.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cachedObject, cachedSource, trimCache } from '../../scripts/object-cache.mjs';
import { compileProgram } from '../support/compile';
import { scratchFolder } from '../support/scratch';

const main = '#include <answer.h>\nint answer = ANSWER;\n';

function project(source = main) {
  const cache = scratchFolder();
  const folder = scratchFolder({
    'main.cc': source,
    'first/keep': '',
    'second/answer.h': '#define ANSWER 1\n',
  });
  const at = (name) => path.join(folder, name);
  const object = (flags = [], compiler = 'c++') =>
    cachedObject(cache, compiler, at('main.cc'), [
      `-I${at('first')}`,
      `-I${at('second')}`,
      ...flags,
    ]);
  return { cache, at, object };
}

test('the same input is compiled once, whatever it is linked with', async () => {
  const { object } = project();
  const { ino } = statSync(await object());
  expect(statSync(await object(['-shared', '-Wl,-rpath,/a', '-lm', '/a/lib.so.1'])).ino).toBe(ino);
});

test.each([
  ["the source's spacing", 'main.cc', main.replace(' = ', '  = ')],
  ['a header', 'second/answer.h', '#define ANSWER 2\n'],
  ['a new header that hides the old one', 'first/answer.h', '#define ANSWER 2\n'],
])('%s is part of the key', async (_, name, text) => {
  const { at, object } = project();
  const before = await object();
  writeFileSync(at(name), text);
  expect(await object()).toMatch(/\.o$/);
  expect(await object()).not.toBe(before);
});

test("so are the flags, the compiler and the source's path", async () => {
  const { cache, at, object } = project();
  writeFileSync(at('other'), '#!/bin/sh\nexec c++ "$@"', { mode: 0o755 });
  writeFileSync(at('copy.cc'), main);
  const includes = [`-I${at('first')}`, `-I${at('second')}`];
  await Promise.all([
    object(),
    object(['-O2']),
    object([], at('other')),
    cachedObject(cache, 'c++', at('copy.cc'), includes),
  ]);
  expect(readdirSync(cache)).toHaveLength(4);
});

test.each([
  ['a flag that writes another file', main, ['--coverage']],
  ['a second source', main, ['/a/more.cc']],
  ['a file that the assembler reads', 'asm(".incbin \\"data\\"");', []],
  ['a made-up file name', '#line 1 "nowhere.cc"\nint answer;', []],
])('%s is not cached', async (_, source, flags) => {
  expect(await project(source).object(flags)).toBeUndefined();
});

test('writers at once leave one entry, and a failed compile leaves none', async () => {
  const { cache, object } = project();
  const [first] = await Promise.all([object(), object(), object()]);
  await expect(object(['-Danswer=0'])).rejects.toThrow('error');
  expect(readdirSync(cache)).toEqual([path.basename(first)]);
});

test('a program follows the archive that it links', async () => {
  const archive = path.join(scratchFolder(), 'libanswer.a');
  const source = '#include <stdio.h>\nextern int answer; int main() { printf("%d", answer); }';
  for (const answer of ['1', '2']) {
    const member = await compileProgram(`int answer = ${answer};`, { flags: ['-c'] });
    execFileSync('ar', ['rc', archive, member]);
    const program = await compileProgram(source, { language: 'cc', flags: [archive] });
    expect(String(execFileSync(program))).toBe(answer);
  }
});

test('source text keeps its path, and is put back if it was edited', async () => {
  const cache = scratchFolder();
  const source = await cachedSource(cache, 'a.cc', 'int a;');
  writeFileSync(source, 'edited');
  expect(await cachedSource(cache, 'a.cc', 'int a;')).toBe(source);
  expect(readFileSync(source, 'utf8')).toBe('int a;');
  expect(await cachedSource(cache, 'a.cc', 'int b;')).not.toBe(source);
});

test.each([
  [{ maxBytes: 3 }, ['new', 'newer', 'old']],
  [{ maxEntries: 3 }, ['new', 'newer', 'old']],
  [{ maxBytes: 0 }, ['new', 'newer']],
])('trimming to %j keeps %j', async (limits, kept) => {
  const cache = scratchFolder({ older: 'x', old: 'x', new: 'x', newer: 'x' });
  utimesSync(path.join(cache, 'older'), 1, 1);
  utimesSync(path.join(cache, 'old'), 2, 2);
  await trimCache(cache, limits);
  expect(readdirSync(cache).sort()).toEqual(kept);
});
