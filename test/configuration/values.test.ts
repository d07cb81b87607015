import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { loadSettingsOf, resolveConfiguration } from '../../src/engine';
import { readLayer } from '../../src/engine/configuration';

const app = { name: 'app', path: '/w/app [v2]' };
const ops = { name: 'ops', path: '/w/ops' };

function sourceOf(values, folders = [app, ops]) {
  const complaints = [];
  const complain = (key, problem) => complaints.push(`${key}: ${problem}`);
  return { folder: folders[0], folders, get: (key) => values[key], complain, complaints };
}

const configurationOf = (source) => resolveConfiguration(readLayer(source));

test('paths may be relative or hold variables', () => {
  const source = sourceOf({
    runtime: '${workspaceFolder}/ort/libonnxruntime.so',
    searchPaths: ['deps', '../common', '${workspaceFolder:ops}/lib', '~/lib', '/opt/lib'],
    environment: { DATA: '${workspaceFolder}/data:${ORIGIN}', COPY: '${env:PATH}', EMPTY: '' },
    timeoutSeconds: 2.5,
    rules: { 'plugin-crash': 'off' },
  });
  const configuration = resolveConfiguration(readLayer(source), { folders: [app.path, ops.path] });
  expect(configuration.rules).toEqual({ 'plugin-crash': 'off' });
  expect(loadSettingsOf(configuration)).toEqual({
    backendConfig: {},
    runtime: '/w/app [v2]/ort/libonnxruntime.so',
    searchPaths: ['/w/app [v2]/deps', '/w/common', '/w/ops/lib', `${homedir()}/lib`, '/opt/lib'],
    environment: { DATA: '/w/app [v2]/data:${ORIGIN}', COPY: process.env.PATH, EMPTY: '' },
    timeoutSeconds: 2.5,
    folders: [app.path, ops.path],
  });
  expect(source.complaints).toEqual([]);
});

test("a glob starts at its folder, so that the folder's name is not read as a glob", () => {
  const libraries = ['build/*.so', '${workspaceFolder}/**/a.so', '../ops/b.so', '/opt/*.so'];
  expect(configurationOf(sourceOf({ libraries })).libraries).toEqual([
    { base: app.path, pattern: 'build/*.so' },
    { base: app.path, pattern: '**/a.so' },
    { base: ops.path, pattern: 'b.so' },
    { base: '/', pattern: 'opt/*.so' },
  ]);
});

test('an exclusion may start with the folder', () => {
  const exclude = ['${workspaceFolder}/a/**', './b/**', '**/c'];
  expect(configurationOf(sourceOf({ exclude })).exclude).toEqual(['a/**', 'b/**', '**/c']);
});

test.each([
  ['/elsewhere/libaudio.so.1', 'RegisterAudio'],
  ['/w/app [v2]/build/libtext.so', 'RegisterText'],
  ['/w/ops/build/libtext.so', undefined],
])('the entry point of %s is %s', (library, entry) => {
  const entryPoints = { 'libaudio.so*': 'RegisterAudio', 'build/*.so': 'RegisterText' };
  expect(loadSettingsOf(configurationOf(sourceOf({ entryPoints })), [library]).entry).toBe(entry);
});

test.each([
  [{ timeoutSeconds: -1 }, 'timeoutSeconds: -1 is not a number above 0 and at most 86400'],
  [{ searchPaths: 'lib' }, 'searchPaths: "lib" is not a list'],
  [{ environment: { 'A=B': 'c' } }, 'environment: "A=B" is not the name of a variable'],
  [{ environment: { A: 1 } }, 'environment: 1 is not a string'],
  [{ entryPoints: ['a'] }, 'entryPoints: ["a"] is not an object'],
  [{ rules: { 'no-such': 'off' } }, 'rules: "no-such" is not a rule'],
  [{ rules: { 'bad-file': 'loud' } }, 'rules: "loud" is not one of error, warning, info, off'],
  [{ runtime: '${workspaceFolder:x}/a' }, 'runtime: ${workspaceFolder:x} names no open folder'],
])('%j is left out, with the cause', (values, complaint) => {
  const source = sourceOf(values);
  expect(configurationOf(source)).toEqual(resolveConfiguration());
  expect(source.complaints).toEqual([complaint]);
});

test('one bad item does not spoil its list', () => {
  const source = sourceOf({ searchPaths: ['lib', '/opt/lib'] }, []);
  expect(configurationOf(source).searchPaths).toEqual(['/opt/lib']);
  expect(source.complaints).toEqual(['searchPaths: lib is a relative path, and no folder is open']);
});

test('a trace reserves addresses only when told to', () => {
  const complaints = [];
  const reserves = (value) =>
    configurationOf({
      get: (key) => (key === 'trace.reserveAddresses' ? value : undefined),
      complain: (key, problem) => complaints.push(problem),
    }).reserveAddresses;
  expect([undefined, true, 'yes'].map(reserves)).toEqual([false, true, false]);
  expect(complaints).toEqual(['"yes" is not true or false']);
});
