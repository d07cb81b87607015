import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { describeWith } from '../support/needs';
import { trace } from '../support/trace';
import { allReleases, buildCase } from './cases';

const folder = path.join(import.meta.dirname, 'cases/causes');
const host = path.join(folder, 'host.c');
const lineOf = (name) =>
  readFileSync(host, 'utf8')
    .split('\n')
    .findIndex((line) => line.split('  // ')[1]?.split(', ').includes(name)) + 1;

// prettier-ignore
const faults = [
  ['null-env', 'env-lifetime', 'error', /is given a null Env\. The process then crashed with SIGSEGV/],
  ['released-env', 'env-lifetime', 'error', /is given an Env whose last reference was released at host.c:\d+/],
  ['early-options', 'env-lifetime', 'error', /no Env exists yet\. The process then crashed with SIGABRT/],
  ['late-options', 'env-lifetime', 'error', /needs the Env's logger, and the Env's last reference was released/],
  ['dead-logger', 'double-env', 'error', /is freed at host.c:\d+ .* created twice .* crashed .* in one place/],
  ['other-logger', 'double-env', 'warning', /is ignored.* The first logger and its data stay in use/],
  ['freed-data', 'env-lifetime', 'error', /is freed at .* crashed .* Keep the data until/],
];

// prettier-ignore
const newerFaults = [
  ['late-release', 'env-lifetime', 'error', /shuts down provider.so after the provider's statics .* SIGABRT at provider.c/],
  ['late-unregister', 'env-lifetime', 'error', /^provider.so is unregistered .* after the provider's statics/],
  ['late-tolerated', 'env-lifetime', 'info', /shuts down tolerant.so after .* That crashes if/],
  ['early-provider', 'env-lifetime', 'warning', /no Env exists yet\. Create the Env before/],
  ['lost-config', 'double-env', 'warning', /^The config entries \(ep_factory.stub.mode\) asked for .* are ignored/],
];

for (const release of allReleases) {
  describeWith(release.needs, `causes under ONNX Runtime ${release.version}`, () => {
    const isNewer = release.api >= 24;
    let cwd;
    const run = (...words) => trace(['./host', ...words], { cwd });

    beforeAll(async () => {
      cwd = await buildCase('causes', release);
      const providers = { provider: [], tolerant: ['-DTOLERANT'], stateless: ['-DSTATELESS'] };
      for (const [name, flags] of isNewer ? Object.entries(providers) : []) {
        const output = path.join(cwd, `${name}.so`);
        await compileShared(path.join(folder, 'provider.c'), output, [
          ...release.include,
          ...flags,
        ]);
      }
    });

    test.each(isNewer ? [...faults, ...newerFaults] : faults)(
      '%s is one %s finding, and its twin is quiet',
      (name, rule, severity, words) => {
        expect(run(name).findings).toMatchObject([
          {
            rule,
            severity,
            message: expect.stringMatching(words),
            location: { path: host, line: lineOf(name) },
          },
        ]);
        expect(run(name, 'fixed')).toMatchObject({ exit: 0, findings: [] });
      },
    );

    test.each(['crash-with-two', 'crash-at-exit'])('the count at %s proves nothing', (name) => {
      expect(run(name).findings).toMatchObject([
        { rule: 'plugin-crash', message: expect.stringContaining('No unload or Env fault') },
      ]);
    });

    test('an Env that is left with a logger is not said to have no callback', () => {
      expect(run('kept-logger').findings).toMatchObject([
        { severity: 'info', message: expect.stringContaining('while its callbacks') },
      ]);
    });

    if (isNewer)
      test('a provider with no statics may be shut down at exit', () => {
        expect(run('late-stateless')).toMatchObject({ exit: 0, findings: [] });
      });
  });
}
