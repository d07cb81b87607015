// opvet.json, through the built command.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { settingKeys } from '../../src/engine/configuration/values';
import { buildPlugin } from '../editor/support/plugin';
import { opvet, opvetJson } from '../support/cli';
import { scratchFolder } from '../support/scratch';

const faulty = 'Ort::Session load() { Ort::Env env; return Ort::Session(env, path, options); }';
const folder = scratchFolder({ 'src/a.cc': faulty, 'vendor/b.cc': faulty });
const file = path.join(folder, 'opvet.json');
const onRegister = 'operator_name = getenv("OPERATOR") ?: "Unset";';

beforeAll(async () => {
  const build = path.join(folder, 'build');
  mkdirSync(build);
  await buildPlugin({ name: 'liba.so', folder: build, onRegister });
  await buildPlugin({ name: 'libb.so', folder: build, entry: 'RegisterB', operator: 'B' });
});

function run(content, args, below = '.', as = opvetJson) {
  rmSync(file, { force: true, recursive: true });
  writeFileSync(
    file,
    typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content) : content,
  );
  return as(args, { cwd: path.join(folder, below) });
}

const listed = ({ libraries }) =>
  libraries.flatMap(({ operators }) => operators.map(({ name }) => name));
const places = ({ findings }) =>
  findings.map(({ location, severity }) => `${path.basename(location.path)} ${severity}`);

const settings = {
  libraries: ['build/*.so'],
  environment: { OPERATOR: 'Été' },
  entryPoints: { 'libb.so': 'RegisterB' },
};
const clean = JSON.stringify(settings, undefined, 2);

test("its keys are the editor's settings", () => {
  const names = Object.keys(manifest.contributes.configuration.properties);
  expect(settingKeys.map((key) => `opvet.${key}`).sort()).toEqual(names.sort());
});

test.each([
  ['plain', clean],
  ['with a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  [
    'with comments and trailing commas',
    `// Ours.\n${clean.replace(/\n( *[}\]])/g, ', /* last */\n$1')}`,
  ],
])('a file that is saved %s gives libraries, variables and entry points', (_, content) => {
  const report = run(content, ['inspect']);
  expect([report.exit, listed(report), report.configuration]).toEqual([0, ['Été', 'B'], file]);
});

test('the nearest file above is used, and its paths start at it', () => {
  expect(listed(run(settings, ['inspect'], 'src'))).toEqual(['Été', 'B']);
  expect(places(run({ exclude: ['vendor/**'] }, ['lint', '..'], 'src'))).toEqual(['a.cc error']);
});

test('flags win over it, for the names that they give', () => {
  const rules = { rules: { 'env-lifetime': 'info' } };
  expect(places(run(rules, ['lint', 'src', '--rule', 'double-env=off']))).toEqual(['a.cc info']);
  expect(places(run(rules, ['lint', 'src', '--rule', 'env-lifetime=warning']))).toEqual([
    'a.cc warning',
  ]);
  const wrong = { entryPoints: { '*.so': 'Other' } };
  expect(listed(run(wrong, ['inspect', 'build/libb.so', '--entry', 'RegisterB']))).toEqual(['B']);
});

test('--config names another file, and --no-config none', () => {
  const other = path.join(
    scratchFolder({ 'ci.json': '{"environment": {"OPERATOR": "CI"}}' }),
    'ci.json',
  );
  const inspect = (...flags) => run('not JSON', ['inspect', 'build/liba.so', ...flags]);
  expect(listed(inspect('--config', other))).toEqual(['CI']);
  expect(listed(inspect('--no-config'))).toEqual(['Unset']);
  expect(() => inspect('--config', 'absent.json')).toThrow('There is no file absent.json');
});

test.each([
  ['{\n"searchPath": []}', 'opvet.json:2:1', 'Did you mean "searchPaths"?'],
  ['{\n"opvet.runtime": ""}', 'opvet.json:2:1', 'Did you mean "runtime"?'],
  ['{\r\n\r\n"timeoutSeconds": "5"}', 'opvet.json:3:19', 'at most 86400. Remove the quotes'],
  [
    '{"rules": {\n"bad-file": "off",\n"badfile": "off"}}',
    'opvet.json:3:',
    '"badfile" is not a rule',
  ],
  ['{"exclude": ["a",\n7]}', 'opvet.json:2:1', '7 is not a non-empty string'],
  ['{"exclude": [],\n"exclude": []}', 'opvet.json:2:1', 'is given twice'],
  ['{"exclude": []\n"rules": {}}', 'opvet.json:2:1', 'A comma is missing'],
  ['{\n"runtime": "C:\\ort"}', 'opvet.json:2:', 'A backslash in text must be doubled'],
  ['[]', 'opvet.json:1:1', 'It must hold one object'],
])('%j is refused with its line', (content, place, words) => {
  const { status, stdout, stderr } = run(content, ['lint', 'src'], '.', opvet);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(place);
  expect(stderr).toContain(words);
});

test.each(['out/*.so', 'build/libtypo.so'])(
  '%s matches no library, which is no all-clear',
  (glob) => {
    const { status, stderr } = run({ libraries: ['build/liba.so', glob] }, ['inspect'], '.', opvet);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`No file matches ${glob}`)]);
  },
);

test('an exclusion holds through a link, and with backslashes', () => {
  const link = path.join(scratchFolder(), 'link');
  symlinkSync(folder, link);
  expect(places(run({ exclude: ['vendor/**'] }, ['lint', link]))).toEqual(['a.cc error']);
  expect(places(run({ exclude: ['.\\vendor\\**'] }, ['lint', '.']))).toEqual(['a.cc error']);
});
