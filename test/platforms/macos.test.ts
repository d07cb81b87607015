// What can be tried without macOS: the search among real Mach-O files, and dyld's complaints.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { resolveDependencies } from '../../src/binary/dependency-tree';
import { findProgram } from '../../src/binary/programs';
import { readBinary } from '../../src/binary/read-binary';
import { readEvidence } from '../../src/engine/load/read-library';
import { flatten } from '../../src/data/links';
import { judge } from '../../src/rules/judge';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

const [clang, linker] = ['clang', 'ld64.lld'].map(findProgram);
const entry = 'void *RegisterCustomOps(void) { return 0; }';

function dylib(source, file, installName, flags = []) {
  const object = path.join(scratchFolder(), 'source.o');
  writeFileSync(`${object}.c`, source);
  mkdirSync(path.dirname(file), { recursive: true });
  execFileSync(clang, ['-target', 'arm64-apple-macos11', '-c', `${object}.c`, '-o', object]);
  execFileSync(linker, [
    ...['-dylib', '-arch', 'arm64', '-platform_version', 'macos', '11.0', '11.0'],
    ...['-undefined', 'dynamic_lookup', '-install_name', installName, object, '-o', file, ...flags],
  ]);
  return file;
}

const pluginFrom = (source, flags = []) =>
  dylib(source, path.join(scratchFolder(), 'libops.dylib'), 'libops.dylib', flags);

describeWith({ clang, lld: linker }, 'a plugin for macOS', () => {
  test('has its dependencies looked for as dyld does', () => {
    const [home, far, away] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const library = (folder, name) =>
      dylib('int some;', path.join(folder, path.basename(name)), name);
    const plugin = dylib(entry, path.join(home, 'libops.dylib'), '@rpath/libops.dylib', [
      ...['-rpath', '@loader_path/lib'],
      library(path.join(home, 'lib'), '@rpath/libnear.dylib'),
      library(home, '@loader_path/libbeside.dylib'),
      library(far, '/opt/elsewhere/libfar.dylib'),
      library(away, '@rpath/libgone.dylib'),
      library(away, '/usr/lib/libSystem.B.dylib'),
    ]);
    const linkage = readBinary(plugin, () => false).binary;
    const { dependencies } = resolveDependencies({ path: plugin, linkage }, [far]);
    expect(
      flatten(dependencies).map(({ dependency }) => [dependency.status, dependency.foundBy]),
    ).toEqual([
      ['found', 'rpath'],
      ['found', 'path'],
      ['found', 'search-path'],
      ['missing', undefined],
      ['found', 'system-cache'],
    ]);
  });

  test('is only read if it imports from its host, and says so', async () => {
    const notesOn = async (source) =>
      (await readEvidence(pluginFrom(source), { byName: true })).library.notes;
    expect(await notesOn(entry)).toEqual([]);
    expect(
      await notesOn(
        'void *OrtGetApiBase(void); void *RegisterCustomOps(void) { return OrtGetApiBase(); }',
      ),
    ).toEqual([expect.stringContaining('imports OrtGetApiBase')]);
  });

  const start = 'dlopen(/build/libops.dylib, 0x0006): ';
  const user = '\n  Referenced from: <0000> /build/libops.dylib\n  ';
  test.each([
    [
      `Library not loaded: @rpath/libz.dylib${user}Reason: tried: '/build/libz.dylib' (no such file)`,
      'missing-dependency',
      'needs @rpath/libz.dylib,',
    ],
    [
      `Library not loaded: '/opt/libz.dylib'${user}Reason: tried: '/opt/libz.dylib' (no such file)`,
      'missing-dependency',
      'needs /opt/libz.dylib,',
    ],
    [
      `Symbol not found: _helper${user}Expected in: /opt/libz.dylib`,
      'undefined-symbol',
      'uses helper,',
    ],
    ["symbol not found in flat namespace '_helper'", 'undefined-symbol', 'uses helper,'],
    [
      `Library not loaded: /opt/libz.dylib${user}Reason: tried: '/opt/libz.dylib' (code signature invalid)`,
      'bad-file',
      'code signature invalid',
    ],
  ])("has dyld's complaint %# put to its rule", async (text, rule, words) => {
    const read = await readEvidence(pluginFrom(entry), { byName: true });
    const evidence = {
      ...read,
      machine: read.file.binary,
      load: {
        ending: { by: 'finishing' },
        step: { doing: 'running its load-time constructors' },
        failure: { cause: 'loader', text: start + text },
        unsupported: [],
        dead: [],
        unaddedDomains: [],
      },
    };
    expect(judge((each) => each.library?.(evidence))).toMatchObject([
      { rule, message: expect.stringContaining(words) },
    ]);
  });
});
