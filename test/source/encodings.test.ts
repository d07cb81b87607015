import { expect, test } from 'vitest';
import { encodingNamed } from '../../src/engine';
import { opvet } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { lint } from './snippets';

/** For each encoding, a character whose second byte is that of a backslash. */
const characters = { shift_jis: '\x95\x5c', big5: '\xb3\x5c', gbk: '\xd5\x5c' };

const host = (comment, hidden) =>
  Buffer.from(
    `void run() {
  Ort::Env env;
  Ort::GetApi().RegisterCustomOpsLibrary(options, plugin, &library);
  auto session = std::make_unique<Ort::Session>(env, path, options);
  // ${comment}
  ${hidden}
}`,
    'latin1',
  );
const [sound, faulty] = ['session.reset();\n  dlclose(library);', 'dlclose(library);'];

test.each(Object.entries(characters))('a comment in %s hides no line', async (encoding, last) => {
  const files = { 'faulty.cc': host(last, faulty), 'sound.cc': host(last, sound) };
  const { results } = await lint(files, { encoding });
  expect(results).toEqual([
    { path: expect.any(String), findings: [expect.objectContaining({ rule: 'unsafe-unload' })] },
    { path: expect.any(String), findings: [] },
  ]);

  const doubt = {
    findings: [],
    skippedLines: [{ line: 5, reason: expect.stringContaining('--encoding') }],
  };
  expect((await lint(files)).results).toMatchObject([doubt, doubt]);
});

test('a byte order mark wins over the encoding that is named', async () => {
  const text = Buffer.from(`\ufeff${host('', faulty).toString()}`, 'utf16le');
  expect((await lint({ 'a.cc': text }, { encoding: 'gbk' })).findings).toHaveLength(1);
});

test('UTF-16 with no mark is skipped until it is named', async () => {
  const files = { 'a.cc': Buffer.from(host('', faulty).toString(), 'utf16le').swap16() };
  expect((await lint(files)).results[0].skipped).toContain('--encoding');
  expect((await lint(files, { encoding: 'utf-16be' })).findings).toHaveLength(1);
});

test.each([
  ['Shift-JIS', 'shift_jis'],
  ['shiftjis', 'shift_jis'],
  ['CP936', 'gbk'],
  ['gb2312', 'gbk'],
  ['big5hkscs', 'big5'],
  ['euckr', 'euc-kr'],
  ['utf8bom', 'utf-8'],
  ['utf16le', 'utf-16le'],
  ['Latin-1', 'windows-1252'],
  ['iso885916', 'iso-8859-16'],
  ['iso-2022-kr', undefined],
  ['constructor', undefined],
])('the name %s stands for %s', (written, name) => {
  expect(encodingNamed(written)).toBe(name);
});

test('the flag wins over opvet.json, and a wrong name or an undecoded value is refused', () => {
  const cwd = scratchFolder({
    'a.cc': host(characters.shift_jis, faulty),
    'opvet.json': '{ "encoding": "sjis" }',
    'wrong.json': '{ "encoding": "ebcdic" }',
    'latin.json': Buffer.from('// café\n{ "exclude": ["café"] }', 'latin1'),
  });
  const flags = [
    '',
    '--encoding utf8',
    '--encoding ebcdic',
    '--config wrong.json',
    '--config latin.json',
  ];
  const runs = flags.map((each) => opvet(`lint . ${each}`.trim().split(' '), { cwd }));
  expect(runs).toMatchObject([
    { status: 1 },
    { status: 0, stdout: expect.stringContaining('a.cc:5: skipped') },
    { status: 2, stderr: expect.stringContaining('"ebcdic" is not an encoding') },
    { status: 2, stderr: expect.stringContaining('"ebcdic" is not an encoding') },
    { status: 2, stderr: expect.stringMatching(/latin\.json:2.*not valid UTF-8/) },
  ]);
});
