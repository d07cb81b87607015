// Libraries that need more or less than libtorch_cpu, and the choice of a PyTorch.
import { mkdirSync, realpathSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { namedTorch } from '../../src/runtimes/torch/find-torch';
import { opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect, operatorsOf } from '../support/inspect';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { bare, build, newTorch, scene } from './support';

const torch = newTorch.prefix;
const stable = (flags = []) =>
  build('stable', newTorch, path.join(scratchFolder(), 'stable.so'), flags);

/** The stable fixture, with a library of `source` among its dependencies. */
async function stableWith(source, flags) {
  const part = await compileLibrary(source, { name: 'libpart.so', flags });
  return stable([`-L${path.dirname(part)}`, '-lpart', `-Wl,-rpath,${path.dirname(part)}`]);
}

/** Flags that link a library which is not there at run time. */
async function absent(name, source = 'int unused;') {
  const library = await compileLibrary(source, { name, flags: [`-Wl,-soname,${name}`] });
  return ['-Wl,--no-as-needed', library];
}

describeWith(newTorch.needs, 'the stable ABI', () => {
  test('lists the same with a PyTorch and with none', async () => {
    const library = await stable();
    const [real, alone] = [['--torch', torch], []].map((flags) =>
      opvetJson(['inspect', library, ...flags], bare),
    );
    expect(real.libraries[0].operators).toMatchObject([
      { id: 'firm::keep', schema: 'firm::keep(Tensor x) -> Tensor', kernels: ['CPU'] },
      { id: 'firm::keep.out', overload: 'out', kernels: [] },
    ]);
    expect(alone.libraries[0].operators).toEqual(real.libraries[0].operators);
    expect(alone.libraries[0].notes.join()).toMatch(/No PyTorch was found.*not checked/);
    expect([...real.findings, ...alone.findings]).toEqual([]);
  });

  test('names a namespace that is defined twice, of which PyTorch says nothing', async () => {
    const library = await stable(['-DDEFINES_TWICE']);
    for (const flags of [['--torch', torch], []])
      expect(opvetJson(['inspect', library, ...flags], bare).findings).toMatchObject([
        { message: expect.stringContaining('defines the namespace firm twice') },
      ]);
  });
});

describeWith(newTorch.needs, 'a library that also', () => {
  test('is a Python module lists without Python', async () => {
    const source = `
      extern char _Py_NoneStruct, *THPVariableClass;
      void *PyModule_Create2(void *, int);
      void *PyInit_part(void) { return THPVariableClass ? PyModule_Create2(&_Py_NoneStruct, 3) : 0; }`;
    const library = stableWith(source, [...newTorch.link, '-ltorch_python']);
    const inspection = await inspect(library, { torch });
    expect(inspection.findings).toEqual([]);
    expect(operatorsOf(inspection.library)).toHaveLength(2);
  });

  test('needs CUDA lists without it, and is told that this PyTorch has none', async () => {
    const flags = [
      ...(await absent('libcudart.so.12', 'void *__cudaRegisterFatBinary() { return 0; }')),
      ...(await absent('libtorch_cuda.so')),
    ];
    const source = `
      void *__cudaRegisterFatBinary();
      __attribute__((constructor)) static void start(void) { __cudaRegisterFatBinary(); }`;
    const { library, findings } = await inspect(stableWith(source, flags), { torch });
    expect(operatorsOf(library)).toHaveLength(2);
    expect(findings).toMatchObject([
      { rule: 'missing-dependency', message: expect.stringMatching(/Install a GPU build/) },
    ]);
  });

  test('lacks a dependency of its own is told of that one alone', async () => {
    const { findings } = await inspect(stable(await absent('libhelper.so.1')), { torch });
    expect(findings).toMatchObject([
      { rule: 'missing-dependency', message: expect.stringContaining('libhelper.so.1') },
    ]);
  });
});

describeWith(newTorch.needs, 'the PyTorch', () => {
  const core = path.join(torch, 'lib/libtorch_cpu.so');

  /** A folder in which `place` has PyTorch's library. */
  function layOut(place) {
    const folder = scratchFolder();
    mkdirSync(path.join(folder, place), { recursive: true });
    symlinkSync(core, path.join(folder, place, 'libtorch_cpu.so'));
    return folder;
  }

  const notesOf = (args, options) =>
    opvetJson(['inspect', ...args], { ...bare, ...options }).libraries[0].notes.join();

  test('is found in the project, in an active environment and beside the library', async () => {
    const library = await scene('sound');
    const pip = 'lib/python3.12/site-packages/torch/lib';
    expect(notesOf([library], { cwd: layOut(`.venv/${pip}`) })).toContain('found in the project');
    expect(notesOf([library], { cwd: layOut('libtorch/lib') })).toContain('found in the project');
    const env = { ...bare.env, VIRTUAL_ENV: layOut(pip) };
    expect(notesOf([library], { env })).toContain('found through VIRTUAL_ENV');
    const beside = await scene('sound', newTorch, layOut('torch/lib'));
    expect(notesOf([beside])).toContain('which the library lies beside');
  });

  test('may be named by a part of it, or laid out as Debian does', () => {
    const named = (given) => namedTorch({ torch: given }).path;
    const parts = [
      '__init__.py',
      'share/cmake',
      'share/cmake/Torch',
      'lib/libtorch.so',
      'bin/python3',
    ];
    const folder = layOut('lib');
    for (const part of parts) {
      mkdirSync(path.join(folder, part), { recursive: true });
      expect(named(path.join(folder, part))).toBe(realpathSync(core));
    }
    const usr = layOut('lib/x86_64-linux-gnu');
    const file = path.join(usr, 'lib/x86_64-linux-gnu/libtorch_cpu.so');
    renameSync(file, `${file}.1.13`);
    expect(named(usr)).toBe(realpathSync(core));
    expect(() => named(path.join(usr, 'python3'))).toThrow(/does not exist\. Name a Python env/);
  });

  test('is asked for when there is none, and that is no finding', async () => {
    const report = opvetJson(['inspect', await scene('sound')], bare);
    expect(report).toMatchObject({ exit: 0, findings: [], libraries: [{ status: 'not-loaded' }] });
    expect(report.libraries[0].notes.join()).toMatch(/needs one to be listed.*--torch/);
    expect(report.skipped).toHaveLength(1);
  });

  test('is never passed over when the user names a wrong one', async () => {
    const { status, stderr } = opvet(['inspect', await scene('sound'), '--torch', scratchFolder()]);
    expect(status).toBe(2);
    expect(stderr).toContain('There is no PyTorch for this machine in');
  });
});
