import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { findProgram } from '../../src/binary/programs';
import { readLinkage } from '../../src/binary/read-binary';
import { describeWith } from '../support/needs';
import { unpackedPackage } from './packages';

const parts = {
  unzip: findProgram('unzip'),
  'gcc for arm64': findProgram('aarch64-linux-gnu-gcc'),
};

describeWith(parts, 'the packages', () => {
  test.each([
    ['linux-x64', 'elf', 'x64'],
    ['linux-arm64', 'elf', 'arm64'],
    ['darwin-x64', 'mach-o', 'x64'],
    ['darwin-arm64', 'mach-o', 'arm64'],
    ['win32-x64', 'pe', 'x64'],
  ])(
    "%s has that platform's binaries alone, in under 5 MB",
    async (target, format, architecture) => {
      const extension = await unpackedPackage(target);
      const beside = (name) => path.join(extension, '..', name);
      expect(statSync(beside('opvet.vsix')).size).toBeLessThan(5e6);
      expect(readFileSync(beside('extension.vsixmanifest'), 'utf8')).toContain(
        `TargetPlatform="${target}"`,
      );

      const files = readdirSync(extension, { recursive: true });
      expect(files).toEqual(
        expect.arrayContaining(['dist/THIRD-PARTY-NOTICES.txt', 'media/icon.png']),
      );
      expect(files.includes('dist/observer.so')).toBe(format === 'elf');
      const natives = files.filter((file) => /\.(node|so)$/.test(file));
      expect(natives).toContainEqual(expect.stringContaining(`koffi-${target}/`));
      for (const file of natives)
        expect(readLinkage(path.join(extension, file)).binary).toMatchObject({
          format,
          architecture,
        });
    },
  );
});

test('an unknown target is refused, with the known ones', () => {
  const script = path.join(root, 'scripts/package.mjs');
  const { status, stderr } = spawnSync(process.execPath, [script, '--target', 'plan9-mips']);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('darwin-arm64')]);
});
