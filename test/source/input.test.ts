import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintPaths } from '../../src/engine/source/lint-paths';
import { InputError } from '../../src/data/input-error';
import { scratchFolder } from '../support/scratch';
import { lint } from './snippets';

const text = `// café
Ort::Session load() {
\tlog("déjà {"); Ort::Env env;
\treturn Ort::Session(env, path, options);
}
`;
const place = { line: 3, column: 26, endLine: 3, endColumn: 29 };

const forms = {
  'UTF-8': text,
  CRLF: text.replaceAll('\n', '\r\n'),
  CR: text.replaceAll('\n', '\r'),
  'a byte order mark': `\ufeff${text}`,
  'UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Latin-1': Buffer.from(text, 'latin1'),
  'a surrogate pair': text.replace('dé', '😀'),
  'a half-typed function after it': `${text}void next() { if (ready`,
  'a half-typed block before it': text.replace(
    '// café\n',
    'void first() { if (a) { b(); }\n'.replace('{ b(); }', '{ b(; }}'),
  ),
  'no closing brace yet': text.replace(/}\n$/, ''),
};

test.each(Object.keys(forms))('%s gives the same finding', async (form) => {
  const { findings } = await lint({ 'main.cc': forms[form] });
  expect(findings).toMatchObject([{ rule: 'env-lifetime', location: place }]);
});

test('each extension is read', async () => {
  const names = 'mm hip tcc txx inc cppm ixx'.split(' ').map((each) => `${each}.${each}`);
  const { findings } = await lint(Object.fromEntries(names.map((name) => [name, text])));
  expect(findings.map(({ location }) => path.basename(location.path))).toEqual(names.sort());
});

test('an unclosed block spoils no later function', async () => {
  const { findings } = await lint({
    'main.cc': `void first() {\n  if (ready) {\n    go(\n}\n${text}`,
  });
  expect(findings).toMatchObject([{ location: { line: 7 } }]);
});

test('no cut through a file makes the analysis fail', async () => {
  const cuts = fc.sample(fc.tuple(fc.nat(text.length), fc.nat(12)), { seed: 1, numRuns: 150 });
  const files = cuts.map(([at, length], index) => [
    `${index}.cc`,
    text.slice(0, at) + text.slice(at + length),
  ]);
  const { results } = await lint(Object.fromEntries(files));
  expect(results).toHaveLength(cuts.length);
  expect(results.filter(({ skipped }) => skipped)).toEqual([]);
});

test('a file past a limit is skipped with the reason', async () => {
  const { results } = await lint({
    'deep.cc': `void a() { Ort::Env env; ${'{'.repeat(5000)}${'}'.repeat(5000)} }`,
    'large.cc': text + ' '.repeat(2 ** 21),
  });
  expect(results.map(({ skipped }) => skipped)).toEqual([
    expect.stringContaining('nest more than 150'),
    expect.stringContaining('larger than 2 MB'),
  ]);
});

test('ignored, excluded and vendored files give no findings, unless named', async () => {
  const files = {
    '.gitignore': 'build/',
    'build/a.cc': text,
    'third/b.cc': text,
    'onnxruntime_cxx_inline.h': text,
  };
  const { folder, results } = await lint(files, { exclude: ['third'] });
  expect(results).toEqual([{ path: path.join(folder, 'onnxruntime_cxx_inline.h'), findings: [] }]);
  const [named] = await lintPaths([path.join(folder, 'build/a.cc')]);
  expect(named.findings).toHaveLength(1);
});

test('a rule can be switched off or given another severity', async () => {
  expect((await lint(text, { rules: { 'env-lifetime': 'off' } })).findings).toEqual([]);
  expect((await lint(text, { rules: { 'env-lifetime': 'info' } })).findings).toMatchObject([
    { severity: 'info' },
  ]);
});

test('a missing path, or nothing to check, is an input error', async () => {
  const folder = scratchFolder({ 'notes.txt': '' });
  await expect(lintPaths([folder])).rejects.toThrow(InputError);
  await expect(lintPaths([path.join(folder, 'a.cc')])).rejects.toThrow(/No such/);
});

test('a file that is named and is no source is skipped, and one in a folder is not mentioned', async () => {
  const folder = scratchFolder({ 'ops.cc': '', 'bridge.swift': '' });
  const [source, other] = ['ops.cc', 'bridge.swift'].map((name) => path.join(folder, name));
  const clean = { path: source, findings: [] };
  expect(await lintPaths([source, other])).toEqual([
    clean,
    { path: other, findings: [], skipped: expect.stringContaining('not named like') },
  ]);
  expect(await lintPaths([folder])).toEqual([clean]);
});
