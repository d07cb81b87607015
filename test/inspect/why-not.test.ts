// Libraries that are really broken. Each message must name the cause and the fix.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { flatten } from '../../src/model/links';
import { opvet } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { inspect, inspector, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin, ortPrelude } from '../support/plugins';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const linking = (library, ...more) => [
  `-L${path.dirname(library)}`,
  '-Wl,--no-as-needed',
  `-l:${path.basename(library)}`,
  ...more,
];
const runpath = (folder) => `-Wl,--enable-new-dtags,-rpath,${folder}`;
const rpath = (folder) => `-Wl,--disable-new-dtags,-rpath,${folder}`;
const messages = ({ findings }, rule) =>
  findings.filter((finding) => finding.rule === rule).map(({ message }) => message);
const dependency = ({ library }, name) =>
  flatten(library.dependencies).find((node) => node.dependency.name === name).dependency;

describe('dependencies', () => {
  async function chain(pathFlag) {
    const folder = scratchFolder();
    const deep = await compileLibrary('int deep;', {
      folder: path.join(folder, 'lib'),
      name: 'libdeep.so',
    });
    const middle = await compileLibrary('int middle;', {
      folder: path.join(folder, 'lib'),
      name: 'libmiddle.so',
      flags: linking(deep),
    });
    return {
      folder,
      deep,
      plugin: await ortPlugin(undefined, {
        folder,
        flags: linking(middle, pathFlag('$ORIGIN/lib')),
      }),
    };
  }

  test("an RPATH serves a dependency's dependencies", async () => {
    const result = await inspect((await chain(rpath)).plugin);
    expect(result.library.status).toBe('loaded');
    expect(dependency(result, 'libmiddle.so')).toMatchObject({
      foundBy: 'rpath',
      dependencies: [{ name: 'libdeep.so', foundBy: 'rpath' }],
    });
  });

  test('a RUNPATH does not, and the folder in the project is offered', async () => {
    const { folder, deep, plugin } = await chain(runpath);
    const result = await inspect(plugin, { folders: [folder] });
    expect(dependency(result, 'libdeep.so')).toMatchObject({
      status: 'missing',
      elsewhere: deep,
      searched: expect.arrayContaining(['/usr/lib']),
    });
    expect(messages(result, 'missing-dependency')).toEqual([
      expect.stringMatching(
        /libdeep.so, through libmiddle.so, .* It is in .*\/lib\. Add that folder/,
      ),
    ]);
    expect(
      dependency(await inspect(plugin, { searchPaths: [path.dirname(deep)] }), 'libdeep.so')
        .foundBy,
    ).toBe('search-path');
    expect(opvet(['inspect', plugin], { cwd: folder }).stdout).toMatch(
      /libmiddle.so +lib\/libmiddle.so \(RUNPATH\)\n.*libdeep.so +not found in /,
    );
  });

  test('every cause is given at once, and reading runs nothing', async () => {
    const gone = await Promise.all(
      ['libone.so', 'libtwo.so'].map((name) => compileLibrary('int x;', { name })),
    );
    const ran = path.join(scratchFolder(), 'ran');
    const above = `int deflate(), absent(); __attribute__((constructor)) void start(void) { fopen("${ran}", "w"); }`;
    const result = await inspector.read(
      await ortPlugin('deflate(); absent();', {
        above,
        flags: gone.flatMap((each) => linking(each)),
      }),
      {},
    );
    expect(messages(result, 'missing-dependency')).toEqual([
      expect.stringContaining('libone.so'),
      expect.stringContaining('libtwo.so'),
    ]);
    expect(messages(result, 'undefined-symbol').sort()).toEqual([
      expect.stringMatching(/absent.*may be in the missing/),
      expect.stringMatching(/deflate.*Add -lz /),
    ]);
    expect(existsSync(ran)).toBe(false);
  });

  test("a truncated one is not taken for the plugin's crash", async () => {
    const aid = await compileLibrary('int aid;', { name: 'libaid.so' });
    const plugin = await ortPlugin(undefined, { flags: linking(aid, runpath(path.dirname(aid))) });
    writeFileSync(aid, readFileSync(aid).subarray(0, 5000));
    expect((await inspect(plugin)).findings).toMatchObject([
      { rule: 'missing-dependency', message: expect.stringContaining('libaid.so is truncated') },
    ]);
  });

  test('one that was linked by its path needs a soname', async () => {
    const aid = await compileLibrary('int aid;');
    const plugin = await ortPlugin(undefined, { flags: ['-Wl,--no-as-needed', aid] });
    rmSync(aid);
    expect(messages(await inspect(plugin), 'missing-dependency')).toEqual([
      expect.stringContaining('-Wl,-soname'),
    ]);
  });

  test('the entry point may be in one', async () => {
    const wrapper = compileLibrary('int wrapper;', {
      flags: ['-Wl,--no-as-needed', await ortPlugin()],
    });
    expect(names((await inspect(wrapper)).library.operators)).toEqual(['Only']);
  });

  test('one of another architecture is passed over, and named', async () => {
    const aid = await compileLibrary('int aid;', { name: 'libaid.so' });
    const plugin = await ortPlugin(undefined, { flags: linking(aid, runpath(path.dirname(aid))) });
    forOtherMachine(aid);
    expect(messages(await inspect(plugin), 'missing-dependency')[0]).toContain(
      'which is built for riscv64',
    );
  });
});

function forOtherMachine(file) {
  const bytes = readFileSync(file);
  const [machineAt, riscv] = [18, 243];
  bytes.writeUInt16LE(riscv, machineAt);
  writeFileSync(file, bytes);
  return file;
}

describe('symbols', () => {
  async function against(declaration, call, definition, flags = []) {
    const aid = await compileLibrary(`#include <string>\n${definition}`, {
      name: 'libaid.so',
      language: 'cc',
      flags,
    });
    const plugin = ortPlugin(call, {
      language: 'cc',
      above: `#include <string>\n${declaration}`,
      flags: linking(aid, runpath(path.dirname(aid))),
    });
    return messages(await inspect(plugin), 'undefined-symbol');
  }

  test.each([
    [
      'the string ABI',
      'namespace aid { int size(const std::string &); }',
      'aid::size("");',
      'namespace aid { int size(const std::string &) { return 1; } }',
      ['-D_GLIBCXX_USE_CXX11_ABI=0'],
      /aid::size\(std::__cxx11.*-D_GLIBCXX_USE_CXX11_ABI/,
    ],
    [
      'the string ABI of a result',
      'std::string title();',
      'title();',
      'std::string title() { return ""; }',
      ['-D_GLIBCXX_USE_CXX11_ABI=0'],
      /-D_GLIBCXX_USE_CXX11_ABI/,
    ],
    [
      'C linkage',
      'int aid_scale(float);',
      'aid_scale(1);',
      'extern "C" int aid_scale(float) { return 1; }',
      [],
      /uses aid_scale\(float\).*inside extern "C"/,
    ],
    [
      'C++ linkage',
      'extern "C" int aid_scale(float);',
      'aid_scale(1);',
      'int aid_scale(float) { return 1; }',
      [],
      /has aid_scale\(float\), with C\+\+ linkage/,
    ],
    [
      'parameters',
      'int aid_scale(float);',
      'aid_scale(1);',
      'int aid_scale(double) { return 1; }',
      [],
      /has aid_scale\(double\)/,
    ],
  ])('a near match that differs in %s', async (_, declaration, call, definition, flags, words) => {
    expect(await against(declaration, call, definition, flags)).toEqual([
      expect.stringMatching(words),
    ]);
  });

  test("all are listed, without weak ones, the host's or libm's", async () => {
    const missing = Array.from({ length: 12 }, (_, index) => `absent_${index}`);
    const above = `int ${missing.map((name) => `${name}()`)}; __attribute__((weak)) int perhaps(); double cbrt(double); volatile double x;`;
    const { findings } = await inspect(
      ortPlugin(
        `${missing.map((name) => `${name}();`).join('')} perhaps(); OrtGetApiBase(); x = cbrt(x);`,
        { above },
      ),
    );
    const text = findings
      .flatMap(({ message, related }) => [message, ...related.map((place) => place.message)])
      .join();
    expect(text.match(/absent_\d+|perhaps|OrtGetApiBase|cbrt/g).sort()).toEqual(missing.sort());
  });

  test('a library of the project that has it is named', async () => {
    const project = scratchFolder();
    await compileLibrary('int aid_value;', {
      folder: path.join(project, 'deps'),
      name: 'libaid.so',
    });
    const result = await inspect(ortPlugin('aid_value++;', { above: 'extern int aid_value;' }), {
      folders: [project],
    });
    expect(messages(result, 'undefined-symbol')).toEqual([
      expect.stringMatching(/deps\/libaid.so, which is not linked. Add -laid/),
    ]);
  });

  test("a missing libstdc++ is a warning, although Node's lets it load", async () => {
    const { library, findings } = await inspect(
      ortPlugin('_Znwm(1); ADD(new_op("New"));', { above: 'void *_Znwm(size_t);' }),
    );
    expect(library.status).toBe('loaded');
    expect(findings).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringMatching(/operator new\(unsigned long\).*-lstdc\+\+/),
      },
    ]);
  });
});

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
      'PyTorch',
      () =>
        compileLibrary('namespace torch { struct Library { Library(); }; } torch::Library ops;', {
          language: 'cc',
        }),
      /PyTorch operator library.*load_library/,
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
