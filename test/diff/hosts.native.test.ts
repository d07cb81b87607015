// The oldest host that a library can use, and what a change in it means.
import path from 'node:path';
import { expect, test } from 'vitest';
import { oldestSystem } from '../../src/binary/oldest-system';
import { libraryRow } from '../../src/editor/libraries/library-row';
import { gpuAlterations } from '../../src/engine/diff/machine-changes';
import { linking } from '../inspect/link-helpers';
import { libraryWith } from '../registrations/described';
import { opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { changesBetween, compare } from './support';

const oldestOf = async (library, name) =>
  (await inspect(library)).library.oldestHosts.find((each) => each.name.startsWith(name));

const plugin = (api, version = api, more = '', options = {}) =>
  ortPlugin(
    `api = ${api}; OrtCustomOp *op = new_op("A"); op->version = ${version}; ${more} ADD(op);`,
    options,
  );
const asking = (api, ...rest) => plugin(`base->GetApi(${api})`, api, ...rest);

test('inspect and the tooltip state the runtime and the system', async () => {
  const library = await asking(17, 'void getrandom(); if (!op) getrandom();');
  expect(opvet(['inspect', library]).stdout).toContain(
    'Needs at least ONNX Runtime 1.17, glibc 2.25\n',
  );
  const entry = { path: library, followed: true, inspection: await inspect(library) };
  expect(libraryRow(entry, '').tooltip.facts.map(([, text]) => text)).toEqual([
    'ONNX Runtime 1.17, as it asks for API 17',
    'glibc 2.25, as it uses GLIBC_2.25',
  ]);
});

test.each([
  ['a declared version', () => plugin('base->GetApi(1)', 22), '1.22'],
  ['an element type', () => libraryWith([{ inputs: ['int4'] }]), '1.19'],
  ['a lower version, with no way to do with less', () => plugin('base->GetApi(20)', 18), '1.20'],
  ['a way to do with less', () => plugin('base->GetApi(20) ?: api', 18), '1.18'],
  [
    'a version that follows the release',
    () => plugin('api', 'atoi(base->GetVersionString() + 2) > 17 ? 18 : 16'),
    '1.16',
  ],
])('ONNX Runtime, from %s', async (_, build, version) => {
  expect((await oldestOf(build(), 'ONNX')).version).toBe(version);
});

test("a dependency that comes with the plugin counts, and the system's do not", async () => {
  const helper = await compileLibrary('void getrandom(); void help(void) { getrandom(); }', {
    name: 'libhelp.so',
  });
  const library = await ortPlugin(undefined, { flags: [...linking(helper), '-lm'] });
  const { libraries } = opvetJson(['inspect', library, '--search-path', path.dirname(helper)]);
  expect(libraries[0].oldestHosts[1]).toEqual({
    name: 'glibc',
    version: '2.25',
    cause: 'libhelp.so uses GLIBC_2.25',
  });
});

test.each([
  [['GLIBC_2.4', 'GLIBC_2.34', 'GLIBC_PRIVATE'], { version: '2.34' }],
  [['GLIBC_2.17', 'GLIBC_ABI_DT_RELR'], { version: '2.36' }],
  [['GLIBCXX_3.4', 'GLIBCXX_3.4.9', 'GLIBCXX_3.4.21'], { version: '3.4.21', alias: 'GCC 5' }],
  [['GLIBCXX_3.4.21', 'CXXABI_1.3.13'], { version: '3.4.29', alias: 'GCC 11' }],
])('%j needs %j', (versions, expected) => {
  const linkage = { neededVersions: versions.map((version) => ({ version })) };
  expect(oldestSystem([{ path: '', linkage }])).toMatchObject([expected]);
});

test('a higher minimum breaks, a lower one does not, and one below any system in use is no change', async () => {
  const [old, latest] = [asking(16), asking(17, 'void getrandom(); if (!op) getrandom();')];
  expect(await changesBetween(old, latest)).toEqual([
    '! changed: ONNX Runtime must be 1.17 or later, and 1.16 was enough. The cause: it asks for API 17.',
    expect.stringMatching(/^! changed: glibc must be 2.25 or later/),
  ]);
  expect(await changesBetween(latest, old)).toEqual(
    Array(2).fill(expect.stringMatching(/^changed: .* may now be as old as/)),
  );
  expect(
    await changesBetween(old, asking(16, 'struct timespec now; clock_gettime(0, &now);')),
  ).toEqual([]);
});

test.each([
  ['sm_70 sm_80', 'sm_80', ['sm_70']],
  ['sm_80 sm_86', 'sm_80', []],
  ['sm_80 sm_86', 'sm_86', ['sm_80']],
  ['sm_80 compute_80', 'sm_80', ['compute_80']],
  ['sm_80 compute_80', 'sm_80 sm_90 compute_90', []],
  ['sm_90', 'compute_80', []],
  ['sm_100', 'compute_90a', ['sm_100']],
  ['sm_80', '', ['sm_80']],
])('from %s to %s, the GPUs of %j are lost', (had, has, lost) => {
  const alterations = gpuAlterations(had.split(' '), has.split(' ').filter(Boolean));
  expect(alterations.filter(([, { breaking }]) => breaking).map(([name]) => name)).toEqual(lost);
});

const backend = (start, above = '') =>
  compileLibrary(`#include <stdlib.h>
    void *TRITONSERVER_ErrorNew(int, const char *), *TRITONBACKEND_ApiVersion(unsigned *, unsigned *);
    ${above}
    void *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }
    void *TRITONBACKEND_Initialize(void *backend) { unsigned major, minor; ${start} return 0; }`);
const insisting = (minor, refusal = 'return TRITONSERVER_ErrorNew(5, "too old")') =>
  backend(`TRITONBACKEND_ApiVersion(&major, &minor); if (minor < ${minor}) ${refusal};`);
const using = (name, kind = '') =>
  backend('', `void ${name}(void) ${kind}; void use(void) { ${name}(); }`);

test.each([
  ['a test in Initialize', () => insisting(8), '1.8', 'Triton 22.02'],
  ['a test that aborts', () => insisting(4, 'abort()'), '1.4', 'Triton 21.06'],
  ['a test for a version to come', () => insisting(25), '1.25', 'Triton after 26.06'],
  ['a function', () => using('TRITONBACKEND_RequestIsCancelled'), '1.16', 'Triton 23.10'],
])('Triton, from %s', async (_, build, version, alias) => {
  const library = await build();
  const older = `1.${Number(version.slice(2)) - 1}`;
  const held = (api) => opvetJson(['inspect', library, '--triton-api', api]);
  const [fitting, unfitting] = [held(version), held(older)];
  expect(fitting).toMatchObject({ exit: 0, findings: [] });
  expect(fitting.libraries[0].oldestHosts[0]).toMatchObject({ version, alias });
  expect(unfitting).toMatchObject({
    exit: 1,
    findings: [
      { rule: 'api-version', message: expect.stringContaining(`Your server has ${older}.`) },
    ],
  });
});

test('a weak import needs no newer Triton, and a newer need is a break', async () => {
  expect(
    await oldestOf(using('TRITONBACKEND_RequestIsCancelled', '__attribute__((weak))'), 'Triton'),
  ).toBeUndefined();
  expect(await changesBetween(insisting(5), insisting(8))).toEqual([
    expect.stringMatching(
      /^! changed: Triton backend API must be 1.8 \(Triton 22.02\) or later, and 1.5/,
    ),
  ]);
});

test('a release number is no API version', () => {
  expect(opvet(['inspect', '.', '--triton-api', '23.10'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('such as 1.19'),
  });
});

test('a first need of a newer Triton is a break too', async () => {
  const [plain, needy] = [backend(''), insisting(8)];
  expect(await changesBetween(plain, needy)).toEqual([
    expect.stringMatching(/^! changed: .* needs Triton backend API 1.8 .*any server was enough/),
  ]);
  expect(await changesBetween(needy, plain)).toEqual([
    expect.stringMatching(/^changed: .* no longer needs Triton backend API 1.8/),
  ]);
  expect(await changesBetween(plain, using('TRITONSERVER_ErrorDelete'))).toEqual([]);
});

test('an oldest host that is not known is skipped', async () => {
  const undecided = backend('TRITONBACKEND_ApiVersion(&major, &minor); if (minor < 99) abort();');
  expect((await compare(insisting(8), undecided)).skipped).toMatchObject([
    { reason: 'Its oldest Triton backend API is not known, so that was not compared.' },
  ]);
});
