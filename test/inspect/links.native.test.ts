// Libraries whose dependencies or symbols do not resolve. Each message must name the cause and the fix.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { opvet } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect, inspector, names } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { dependency, forOtherMachine, linking, messages, rpath, runpath } from './link-helpers';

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
