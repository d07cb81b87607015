import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { discoverLibraries, expandLibraryPatterns } from '../../src/engine/files/discovery';
import { opvetJson } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { inspect, names } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

let whole;
beforeAll(async () => {
  whole = readFileSync(await ortPlugin());
});

const saved = (content) => path.join(scratchFolder({ 'libodd.so': content }), 'libodd.so');

test.each([
  ['empty', () => saved(''), 'is empty'],
  ['cut in its header', () => saved(whole.subarray(0, 30)), 'is truncated'],
  ['cut in half', () => saved(whole.subarray(0, whole.length / 2)), 'is truncated'],
  ['text', () => saved('hello\n'), 'is a text file'],
  ['a linker script', () => saved('/* GNU ld */\nGROUP ( libreal.so.1 )\n'), 'linker script'],
  ['an executable', () => compileProgram('int main(void) { return 0; }'), 'is an executable'],
  ['an object file', () => compileProgram('int x;', { flags: ['-c'] }), 'is an object file'],
])('a file that is %s is a bad file', async (_, make, words) => {
  const { library, findings } = await inspect(make());
  expect(library.status).toBe('failed');
  expect(findings).toMatchObject([{ rule: 'bad-file', message: expect.stringContaining(words) }]);
});

test('a named pipe is refused without waiting on it', async () => {
  const pipe = path.join(scratchFolder(), 'libpipe.so');
  execFileSync('mkfifo', [pipe]);
  expect((await inspect(pipe)).findings[0].message).toContain('not a regular file');
});

test('a library that is no plugin is not run', async () => {
  const source = '#include <stdlib.h>\n__attribute__((constructor)) void start(void) { abort(); }';
  const { library, findings } = await inspect(compileLibrary(source));
  expect([library.kind, findings.map(({ rule }) => rule)]).toEqual(['unknown', ['entry-point']]);
});

test('a missing dependency is named, and a search path cures it', async () => {
  const folder = path.dirname(await compileLibrary('int aid;', { name: 'libaid.so' }));
  const plugin = ortPlugin(undefined, { flags: [`-L${folder}`, '-Wl,--no-as-needed', '-laid'] });
  expect((await inspect(plugin)).findings).toMatchObject([
    { rule: 'missing-dependency', message: expect.stringContaining('libaid.so') },
  ]);
  expect((await inspect(plugin, { searchPaths: [folder] })).library.status).toBe('loaded');
});

test('an undefined symbol is named', async () => {
  const { findings } = await inspect(ortPlugin('absent();', { above: 'void absent(void);' }));
  expect(findings).toMatchObject([
    { rule: 'undefined-symbol', message: expect.stringContaining('absent') },
  ]);
});

test('one library is one entry however it is spelled', async () => {
  const folder = path.join(scratchFolder(), `a "quoted" $földer`);
  const plugin = await ortPlugin(undefined, { folder });
  symlinkSync(plugin, path.join(folder, 'libalias.so.1'));
  const { libraries } = opvetJson(['inspect', plugin, 'libalias.so.1', './libplugin.so', '.'], {
    cwd: folder,
  });
  expect(libraries).toMatchObject([{ path: plugin, status: 'loaded' }]);
});

test('loading again registers afresh', async () => {
  const plugin = await ortPlugin('ADD(new_op("Before"));', { flags: ['-Wl,-z,nodelete'] });
  expect(names((await inspect(plugin)).library.operators)).toEqual(['Before']);
  writeFileSync(plugin, whole);
  expect(names((await inspect(plugin)).library.operators)).toEqual(['Only']);
});

test('discovery looks in ignored and linked build folders, and runs nothing', async () => {
  const project = scratchFolder({
    '.gitignore': 'build/\n',
    'notes.so': 'text',
    'node_modules/a/liba.so': whole,
    'old/libold.so': whole,
  });
  const ran = path.join(project, 'ran');
  const above = `__attribute__((constructor)) void start(void) { fopen("${ran}", "w"); }`;
  const built = await ortPlugin(undefined, {
    above,
    folder: path.join(project, 'build/deep'),
    name: 'libops.so.1.2',
  });
  await compileLibrary('int helper;', { folder: path.join(project, 'build') });
  const elsewhere = await ortPlugin();
  symlinkSync(path.dirname(elsewhere), path.join(project, 'bazel-bin'));
  symlinkSync('..', path.join(project, 'parent'));

  const found = await discoverLibraries(project, { exclude: ['old'] });
  expect(found.map(({ library }) => library.path).sort()).toEqual([built, elsewhere].sort());
  expect(found.map(({ library }) => library.status)).toEqual(['not-loaded', 'not-loaded']);
  expect(existsSync(ran)).toBe(false);
});

test('patterns give the files that match, and paths that are not built yet', async () => {
  const project = scratchFolder({ 'out/liba.so': '', 'out/libb.so': '', 'out/c.txt': '' });
  const files = await expandLibraryPatterns(['out/*.so', 'out/liba.so', 'later/libz.so'], project);
  expect(files.map((file) => path.relative(project, file))).toEqual([
    'later/libz.so',
    'out/liba.so',
    'out/libb.so',
  ]);
});

test.each(['crc32', 'zlibVersion', 'BIO_free', 'CRYPTO_malloc', 'nghttp2_strerror'])(
  "Node's %s neither replaces a library's function nor hides a missing one",
  async (name) => {
    const withText = (above) => inspect(ortPlugin(`ADD(new_op(${name}()));`, { above }));
    const own = await withText(`const char *${name}(void) { return "Own"; }`);
    expect(names(own.library.operators)).toEqual(['Own']);
    const unlinked = await withText(`const char *${name}(void);`);
    expect(unlinked.findings).toMatchObject([{ rule: 'undefined-symbol' }]);
  },
);

test("Node's variables do not replace a library's, and the C library's are still shared", async () => {
  const plugin = ortPlugin(
    `ADD(new_op(deflate_copyright));
     static char printed[16];
     stdout = fmemopen(printed, sizeof printed, "w");
     printf("Shared");
     fflush(NULL);
     ADD(new_op(printed));`,
    { above: 'char deflate_copyright[] = "Own";' },
  );
  expect(names((await inspect(plugin)).library.operators)).toEqual(['Own', 'Shared']);
});

test('$ORIGIN is the folder of the link that was named, as in a real host', async () => {
  const view = path.dirname(await compileLibrary('int aid;', { name: 'libaid.so' }));
  const plugin = await ortPlugin(undefined, {
    flags: [`-L${view}`, '-Wl,--no-as-needed,-rpath,$ORIGIN', '-laid'],
  });
  symlinkSync(plugin, path.join(view, 'libplugin.so'));
  expect(opvetJson(['inspect', view]).libraries).toMatchObject([
    { path: plugin, status: 'loaded' },
  ]);
});
