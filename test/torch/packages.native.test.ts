// Real packages, with Python's own dispatcher as the judge.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { matchingPaths } from '../../src/runtimes/matching-paths';
import { opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { bare, newTorch, oldTorch, torches } from './support';

const librariesOf = ({ packages }) =>
  ['torchvision', 'torch_scatter']
    .flatMap((name) => matchingPaths(packages, `${name}/*`))
    .filter((file) => file.endsWith('.so'));

function askPython({ prefix }, libraries) {
  const script = path.join(import.meta.dirname, 'dispatcher.py');
  const said = execFileSync(path.join(prefix, 'bin/python'), ['-Wignore', script, ...libraries]);
  return String(said).trim().split('\n').map(JSON.parse);
}

for (const torch of torches)
  describeWith(torch.needs, `the packages of PyTorch ${torch.version}`, () => {
    test('list as Python lists them, with no warning', () => {
      const files = librariesOf(torch);
      const { exit, libraries, findings, skipped } = opvetJson(['inspect', ...files], bare);
      const listed = libraries.map(({ operators }) =>
        operators.map(({ domain, name, overload, schema = null, kernels }) => [
          `${domain}::${name}${overload && `.${overload}`}`,
          schema,
          kernels,
        ]),
      );
      expect(listed).toEqual(askPython(torch, files));
      expect(listed.flat().length).toBeGreaterThan(15);
      expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
      expect({ exit, skipped }).toEqual({ exit: 0, skipped: [] });
      for (const { kind, notes } of libraries) {
        expect(kind).toBe('torch');
        expect(notes[0]).toContain(`Uses PyTorch ${torch.version}`);
      }
    });
  });

describeWith({ ...oldTorch.needs, ...newTorch.needs }, 'a package in the other release', () => {
  test.each([
    [oldTorch, newTorch],
    [newTorch, oldTorch],
  ])('gets one finding', (built, given) => {
    const library = path.join(built.packages, 'torchvision/_C.so');
    const { exit, findings } = opvetJson(['inspect', library, '--torch', given.prefix]);
    expect(exit).toBe(1);
    expect(findings.map(({ rule }) => rule)).toEqual(['abi-mismatch']);
    expect(findings[0].message).toContain(`another release than PyTorch ${given.version}`);
  });
});

/** A symbol that is made local still serves its own library, and `dlsym` does not find it. */
function hideExport(bytes, file, name) {
  const read = (flag) => execFileSync('readelf', ['-W', flag, file], { maxBuffer: 2 ** 28 });
  const table = /\.dynsym +\w+ +\w+ +(\w+)/.exec(read('--sections'))[1];
  const index = new RegExp(`^ *(\\d+):.* ${name}$`, 'm').exec(read('--dyn-syms'))[1];
  const [entrySize, infoAt, localFunction] = [24, 4, 0x02];
  bytes[parseInt(table, 16) + index * entrySize + infoAt] = localFunction;
}

describeWith(newTorch.needs, 'a PyTorch whose private functions differ', () => {
  test('is called unsupported, and nothing is listed', () => {
    const core = path.join(newTorch.prefix, 'lib');
    const changed = path.join(scratchFolder(), 'lib');
    mkdirSync(changed);
    for (const file of matchingPaths(core, 'lib*'))
      if (!file.endsWith('/libtorch_cpu.so'))
        symlinkSync(file, path.join(changed, path.basename(file)));
    const bytes = readFileSync(path.join(core, 'libtorch_cpu.so'));
    hideExport(bytes, path.join(core, 'libtorch_cpu.so'), '_ZN3c1010Dispatcher13getAllOpNamesEv');
    writeFileSync(path.join(changed, 'libtorch_cpu.so'), bytes);

    const library = path.join(newTorch.packages, 'torchvision/_C.so');
    const { libraries, findings, skipped } = opvetJson(['inspect', library, '--torch', changed]);
    expect(libraries[0]).toMatchObject({ status: 'not-loaded', operators: [] });
    expect(libraries[0].notes.join()).toMatch(/does not support this build of PyTorch/);
    expect(findings).toEqual([]);
    expect(skipped).toHaveLength(1);

    rmSync(path.join(changed, 'libc10.so'));
    const incomplete = opvetJson(['inspect', library, '--torch', changed]);
    expect(incomplete.libraries[0].notes.join()).toMatch(/lacks libc10\.so/);
    expect(incomplete.findings).toEqual([]);

    // Debian's has no run path, and finds libc10 as any program does.
    const env = { ...process.env, LD_LIBRARY_PATH: scratchFolder() };
    symlinkSync(path.join(core, 'libc10.so'), path.join(env.LD_LIBRARY_PATH, 'libc10.so'));
    const found = opvetJson(['inspect', library, '--torch', changed], { env });
    expect(found.libraries[0].notes.join()).toMatch(/does not support this build of PyTorch/);
  });
});
