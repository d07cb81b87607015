// Windows and macOS files: one built by mingw-w64, and the real ones in onnxruntime-node.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exampleHeaders } from '../../scripts/compile.mjs';
import { examplesFolder } from '../../scripts/examples.mjs';
import { root } from '../../scripts/paths.mjs';
import { findProgram } from '../../src/binary/programs';
import { readBinary } from '../../src/binary/read-binary';
import { discoverLibraries } from '../../src/engine/files/discovery';
import { releaseOfFile } from '../../src/runtimes/onnxruntime/release';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

const shipped = (file) => path.join(root, 'node_modules/onnxruntime-node/bin/napi-v6', file);
const dylib = shipped('darwin/arm64/libonnxruntime.1.dylib');
const smallMachO = shipped('darwin/arm64/onnxruntime_binding.node');
const read = (file) => readBinary(file, () => true);
const output = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
const scratchFile = path.join(scratchFolder(), 'changed');

function readBytes(bytes) {
  writeFileSync(scratchFile, bytes);
  return read(scratchFile);
}

/** A universal file of one real slice, after one for a processor that nobody has. */
function universal(slice) {
  const head = Buffer.alloc(4096);
  const entry = (cpu) => [cpu, 0, head.length, slice.length, 12];
  [0xcafebabe, 2, ...entry(0x12), ...entry(0x100000c)].forEach((value, index) =>
    head.writeUInt32BE(value, index * 4),
  );
  return Buffer.concat([head, slice]);
}

const mingw = findProgram('x86_64-w64-mingw32-gcc') ?? findProgram('x86_64-w64-mingw32-gcc-win32');

describeWith({ 'mingw-w64': mingw }, 'a plugin built for Windows', () => {
  test('is discovered, and its system is named', async () => {
    const dll = path.join(scratchFolder(), 'ops.dll');
    output(
      mingw,
      '-shared',
      `-I${exampleHeaders}`,
      path.join(examplesFolder, 'ort-ops/ops.c'),
      '-o',
      dll,
    );
    expect(await discoverLibraries(path.dirname(dll))).toMatchObject([
      { library: { path: dll, kind: 'ort-custom-ops' } },
    ]);
    const { library, findings } = await inspect(dll);
    expect(library.dependencies).toContainEqual({
      name: 'KERNEL32.dll',
      status: 'unknown',
      dependencies: [],
    });
    expect(findings).toMatchObject([
      { rule: 'abi-mismatch', message: expect.stringContaining('built for Windows on x64') },
    ]);
  });
});

const [readobj, nm, objdump] = ['llvm-readobj', 'llvm-nm', 'llvm-objdump'].map(findProgram);

describeWith({ llvm: readobj && nm && objdump }, "against LLVM's tools", () => {
  test.each(['x64', 'arm64'])('a DLL for %s', (architecture) => {
    const dll = shipped(`win32/${architecture}/onnxruntime.dll`);
    const { binary } = read(dll);
    const exports = output(readobj, '--coff-exports', dll);
    const [imports] = output(readobj, '--coff-imports', dll).split('DelayImport');
    const all = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name).sort();
    expect(binary).toMatchObject({ format: 'pe', type: 'shared-library', architecture });
    expect(binary.exports.sort()).toEqual(all(exports, /Name: (\S+)/g));
    expect(binary.needed.sort()).toEqual(all(imports, /Name: (\S+)/g));
    expect(binary.imports.flatMap(({ name }) => (name.startsWith('#') ? [] : name)).sort()).toEqual(
      all(imports, /Symbol: (\S+) \(/g),
    );
  });

  test('a dylib', () => {
    const { binary } = read(dylib);
    const symbols = (flag) =>
      output(nm, '--extern-only', '--just-symbol-name', flag, dylib)
        .trim()
        .split('\n')
        .map((name) => name.replace(/^_/, ''))
        .sort();
    expect(binary).toMatchObject({
      format: 'mach-o',
      type: 'shared-library',
      architecture: 'arm64',
    });
    expect(binary.exports.sort()).toEqual(symbols('--defined-only'));
    expect(binary.imports.map(({ name }) => name).sort()).toEqual(symbols('--undefined-only'));
    expect([binary.soname, ...binary.needed]).toEqual(
      output(objdump, '--macho', '--dylibs-used', dylib).match(/(?<=\t)\S+/g),
    );
  });
});

test('the release of a runtime is read from its file', () => {
  const { version } = JSON.parse(readFileSync(shipped('../../package.json'), 'utf8'));
  const api = Number(version.split('.')[1]);
  const release = (file) => releaseOfFile(read(file).binary);
  expect(release(dylib)).toEqual({ name: version, api });
  expect(release(shipped('win32/x64/onnxruntime.dll'))).toEqual({ name: `1.${api}`, api });
  expect(release(shipped('win32/x64/onnxruntime_binding.node'))).toBeUndefined();
});

test('a universal file reads as its slice does', () => {
  const thin = read(smallMachO);
  expect(thin.binary.needed).toContainEqual(expect.stringContaining('libonnxruntime'));
  expect(readBytes(universal(readFileSync(smallMachO)))).toEqual(thin);
});

test.each([
  ['PE', () => readFileSync(shipped('win32/x64/onnxruntime_binding.node'))],
  ['Mach-O', () => readFileSync(smallMachO)],
  ['universal', () => universal(readFileSync(smallMachO))],
])('a cut or mutated %s file gives facts or a problem, never an exception', (_, load) => {
  const whole = load();
  const changes = fc.array(
    fc.tuple(fc.oneof(fc.nat(6000), fc.nat(whole.length - 1)), fc.nat(255)),
    { maxLength: 40 },
  );
  const property = fc.property(
    changes,
    fc.option(fc.nat(whole.length), { freq: 2 }),
    (list, length) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of list) bytes[at] = value;
      const { binary, problem } = readBytes(bytes.subarray(0, length ?? bytes.length));
      expect(Boolean(binary)).not.toBe(Boolean(problem));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});
