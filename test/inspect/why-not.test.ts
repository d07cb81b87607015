// Libraries that are built for something else, or are no plugin. Each message must name the cause and the fix.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { opvetJson } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin, ortPrelude } from '../support/plugins';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { forOtherMachine, messages, runpath } from './link-helpers';

describe('mismatches', () => {
  test('another architecture', async () => {
    const result = await inspect(forOtherMachine(await ortPlugin()));
    expect(result.library).toMatchObject({ kind: 'ort-custom-ops', status: 'failed' });
    expect(messages(result, 'abi-mismatch')).toEqual([
      expect.stringContaining('built for Linux on riscv64'),
    ]);
  });

  test.each([
    [
      'libc.so.6',
      'GLIBC_2.99',
      /needs GLIBC_2.99, and .* goes only up to GLIBC_2\.\d+\. Build it on a system as old/,
    ],
    [
      'libstdc++.so.6',
      'GLIBCXX_3.4.99',
      /needs GLIBCXX_3.4.99, and .* goes only up to GLIBCXX_3.4.\d+\. Ship the newer/,
    ],
    ['libstdc++.so.6', 'CXXABI_1.3.99', /needs CXXABI_1.3.99/],
  ])('a %s with %s', async (soname, version, words) => {
    const script = path.join(
      scratchFolder({ map: `${version} { global: from_the_future; };` }),
      'map',
    );
    const newer = await compileLibrary('void from_the_future(void) {}', {
      flags: ['-nostdlib', `-Wl,-soname,${soname},--version-script,${script}`],
    });
    const source =
      'void from_the_future(void); void RegisterCustomOps(void) { from_the_future(); }';
    const { findings } = await inspect(compileLibrary(source, { flags: ['-nostdlib', newer] }));
    expect(findings).toMatchObject([
      { rule: 'abi-mismatch', message: expect.stringMatching(words) },
    ]);
  });

  describeWith(
    { ...oldRelease.needs, ...newRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
    'with a runtime',
    () => {
      test('a link to one exact release', async () => {
        const plugin = ortPlugin('OrtGetApiBase(); ADD(new_op("Linked"));', {
          flags: oldRelease.link,
        });
        const other = await inspect(plugin, { runtime: npmRuntime });
        expect(other.findings).toMatchObject([
          {
            rule: 'abi-mismatch',
            severity: 'error',
            message: expect.stringMatching(
              /1.16.3 exactly, and your runtime is 1.30.0.*Drop the link/,
            ),
          },
        ]);
        expect((await inspect(plugin, { runtime: oldRelease.library })).findings).toMatchObject([
          { severity: 'info' },
        ]);
        expect((await inspect(plugin, { searchPaths: [oldRelease.folder] })).findings).toEqual([]);
      });

      test('a newer API, unless the plugin makes do with less', async () => {
        const settings = { runtime: oldRelease.library };
        const insists = await inspect(
          ortPlugin('api = base->GetApi(24); ADD(new_op("New"));'),
          settings,
        );
        expect(names(insists.library.operators)).toEqual(['New']);
        expect(messages(insists, 'api-version')).toEqual([
          expect.stringContaining('built for API 24; your runtime is 1.16'),
        ]);
        const adapts = ortPlugin(
          'for (int v = 24; !(api = base->GetApi(v)); v--); ADD(new_op("Any"));',
        );
        expect((await inspect(adapts, settings)).findings).toEqual([]);
      });

      test("a newer libstdc++ than Node's loads, if the plugin can reach it", async () => {
        const source = {
          above: 'void __cxa_call_terminate(void *); void *keep = __cxa_call_terminate;',
        };
        const flags = [`-L${newRelease.folder}`, '-l:libstdc++.so.6'];
        const reaching = await inspect(
          ortPlugin(undefined, { ...source, flags: [...flags, runpath(newRelease.folder)] }),
        );
        expect([reaching.library.status, reaching.findings]).toEqual(['loaded', []]);
        const relying = ortPlugin(undefined, { ...source, flags });
        expect((await inspect(relying, { runtime: newRelease.library })).findings).toEqual([]);
        expect((await inspect(relying, { runtime: npmRuntime })).library.status).toBe('failed');
      });
    },
  );
});

describe('an empty list', () => {
  const entry =
    'OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base) { return NULL; }';
  const saved = (content) => path.join(scratchFolder({ 'libops.so': content }), 'libops.so');

  async function archive() {
    const object = await compileProgram(ortPrelude + entry, { flags: ['-c'] });
    execFileSync('ar', ['rc', `${object}.a`, object]);
    return `${object}.a`;
  }

  test('a folder scan explains a hidden entry point, but not in a library that exports something else', async () => {
    const folder = scratchFolder();
    const build = (name, rest) =>
      compileLibrary(`${ortPrelude}${entry}\n#include <map>\n#include <string>\n${rest}`, {
        folder,
        name,
        language: 'cc',
        flags: ['-fvisibility=hidden'],
      });
    const used =
      'int count(const char *word) { static std::map<std::string, int> seen; return seen[word]++; }';
    await build('libhidden.so', used);
    await build('libhost.so', `__attribute__((visibility("default"))) ${used}`);
    expect(opvetJson(['inspect', folder]).findings).toMatchObject([
      { rule: 'entry-point', message: expect.stringMatching(/^libhidden.so .* hides it/) },
    ]);
  });

  test.each([
    ['coverage', 'RegisterCustomOps', () => ['-fvisibility=hidden', '--coverage']],
    ['another name', 'Enrol', () => ['-fvisibility=hidden']],
    [
      'a version script',
      'RegisterCustomOps',
      () => [`-Wl,--version-script=${saved('V1 { local: *; };')}`],
    ],
  ])('a folder scan sees through %s to a hidden entry point', async (_, name, flags) => {
    const file = await ortPlugin(undefined, { entry: name, flags: flags() });
    expect(opvetJson(['inspect', path.dirname(file), '--entry', name]).findings).toMatchObject([
      { message: expect.stringContaining(`defines ${name} but hides it`) },
    ]);
  });

  test('a folder scan is not misled by a split debug file, or by a link from another folder', async () => {
    const cwd = scratchFolder({ 'app/keep': '', 'debug/keep': '' });
    const folder = path.join(cwd, 'lib');
    await compileLibrary('int aid;', { folder, name: 'libaid.so' });
    const flags = [`-L${folder}`, '-Wl,--no-as-needed,-rpath,$ORIGIN', '-laid'];
    const file = await ortPlugin(undefined, { folder, flags });
    execFileSync('objcopy', ['--only-keep-debug', file, 'debug/libplugin.so'], { cwd });
    symlinkSync(file, path.join(cwd, 'app/libplugin.so'));
    expect(opvetJson(['inspect', cwd])).toMatchObject({
      exit: 0,
      libraries: [{ status: 'loaded' }],
    });
  });

  test.each([
    [
      'hidden',
      () => compileLibrary(ortPrelude + entry, { flags: ['-fvisibility=hidden'] }),
      /hides it.*visibility\("default"\)/,
    ],
    [
      'hidden and mangled',
      () => compileLibrary(ortPrelude + entry, { language: 'cc', flags: ['-fvisibility=hidden'] }),
      /hides it.*extern "C"/,
    ],
    [
      'mangled in a namespace',
      () => compileLibrary(`${ortPrelude} namespace ops { ${entry} }`, { language: 'cc' }),
      /C\+\+ linkage.*extern "C"/,
    ],
    [
      'Python',
      () =>
        compileLibrary(
          'void *PyModule_Create2(); void *PyInit_fast(void) { return PyModule_Create2(); }',
        ),
      /Python extension module.*Import it as fast/,
    ],
    ['an archive', archive, /static archive.*-shared/],
    [
      'Git LFS',
      () => saved('version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n'),
      /Git LFS pointer.*git lfs pull/,
    ],
  ])('%s', async (_, make, words) => {
    expect((await inspect(make())).findings).toMatchObject([
      { severity: 'error', message: expect.stringMatching(words) },
    ]);
  });
});

describe('AddressSanitizer', () => {
  const flags = ['-fsanitize=address'];

  test('a library built with it loads, and what it catches is shown', async () => {
    const good = await inspect(ortPlugin(undefined, { flags }));
    expect([names(good.library.operators), good.findings]).toEqual([['Only'], []]);
    const { findings } = await inspect(
      ortPlugin('char *volatile bytes = malloc(1); bytes[1] = 0;', { flags }),
    );
    expect(findings).toMatchObject([
      { rule: 'plugin-crash', message: expect.stringContaining('heap-buffer-overflow') },
    ]);
  });

  test('so does one that leaves the runtime to its host', async () => {
    const { library } = await inspect(
      ortPlugin(undefined, { flags: [...flags, '-static-libasan'] }),
    );
    expect(library.status).toBe('loaded');
  });
});
