import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { opvetJson } from '../support/cli';
import { alarms } from '../support/inspect';
import { describeWith } from '../support/needs';
import { trace } from '../support/trace';
import { allReleases, bugOf, buildCase, cases, linesNamed } from './cases';

/** Set this to see that the answers do not depend on timing. */
const runs = Number(process.env.OPVET_RUNS ?? 1);

const faults = Object.entries(cases).flatMap(([name, { rule, variants = [] }]) =>
  rule ? [[name, []], ...variants.map((variant) => [name, [variant]])] : [],
);

for (const release of allReleases) {
  // From another folder, as the plugin's own must be enough.
  const check = (folder) =>
    opvetJson(['check', path.join(folder, 'plugin.so'), '--runtime', release.library]);

  function reportsOn(name, cwd) {
    return Array.from({ length: runs }, () => [
      trace(['./host'], { cwd }),
      ...(cases[name].inPlugin ? [check(cwd)] : []),
    ]).flat();
  }

  describeWith(release.needs, `against ONNX Runtime ${release.version}`, () => {
    test.each(faults)('%s %j is reported on its line', async (name, defines) => {
      for (const { findings } of reportsOn(name, await buildCase(name, release, ...defines))) {
        expect(linesNamed(findings, cases[name].rule)).toContain(bugOf(name));
      }
    });

    test.each([...new Set(faults.map(([name]) => name)), 'benign-envs'])(
      '%s, when correct, is quiet',
      async (name) => {
        for (const { exit, findings } of reportsOn(
          name,
          await buildCase(name, release, '-DFIXED'),
        )) {
          expect([exit, findings]).toEqual([0, []]);
        }
      },
    );

    test('a leak in each session is told from one allocation at load', async () => {
      const [leaking, fixed] = await Promise.all([
        buildCase('leak', release),
        buildCase('leak', release, '-DFIXED'),
      ]);
      for (let run = 0; run < runs; run++) {
        expect(alarms(check(leaking).findings)).toMatchObject([
          {
            rule: 'growing-leak',
            message: expect.stringContaining('grows 4 kB per session of Twice'),
          },
        ]);
        const { exit, findings, checks } = check(fixed);
        expect(exit).toBe(0);
        expect(findings).toMatchObject([{ rule: 'growing-leak', severity: 'info' }]);
        expect(checks.at(-1).reason).toMatch(/^Allocates 6\d kB once at load/);
      }
    });

    describe('the Env', () => {
      let cwd;
      test.each([
        ['twice', 'double-env', /^The logger asked for at host.c:\d+ is ignored/],
        ['pools-second', 'double-env', /^The thread pools asked for at host.c:\d+ are ignored/],
        ['leak', 'double-env', /created twice .* and released once/],
        ['over-release', 'env-lifetime', /when no reference is left/],
        ['env-before-session', 'env-lifetime', /while a session made at .* lives/],
      ])('%s is %s', async (situation, rule, words) => {
        cwd ??= await buildCase('env-probe', release);
        expect(alarms(trace(['./host', situation], { cwd }).findings)).toContainEqual(
          expect.objectContaining({ rule, message: expect.stringMatching(words) }),
        );
      });

      test.each(['recreate', 'v1', 'v2'])('%s is harmless', (situation) => {
        expect(trace(['./host', situation], { cwd }).findings).toEqual([]);
      });

      test('that a crash leaves alive is not given as its cause', () => {
        expect(trace(['./host', 'abort'], { cwd }).findings).toMatchObject([
          { rule: 'plugin-crash', message: expect.stringContaining('No unload or Env fault') },
        ]);
      });

      test('that is never made is a hint', () => {
        expect(trace(['./host', 'nothing'], { cwd })).toMatchObject({
          exit: 0,
          findings: [{ rule: 'unused-runtime', severity: 'info' }],
        });
      });
    });
  });
}

const release = allReleases[1];
describeWith(release.needs, 'a plugin alone', () => {
  const check = (cwd) => opvetJson(['check', 'plugin.so', '--runtime', release.library], { cwd });

  test.each([
    [0, []],
    [1, ['op-lifetime']],
    [2, ['op-lifetime']],
    [3, []],
    [4, ['op-lifetime']],
  ])('form %i on the C++ API gives %j', async (form, rules) => {
    const { findings } = check(await buildCase('cxx-api', release, `-DM=${form}`));
    expect(alarms(findings).map(({ rule }) => rule)).toEqual(rules);
  });

  test('the smallest leak that is promised is seen', async () => {
    const { findings } = check(await buildCase('leak', release, '-DLEAK=24', '-DTIDY'));
    expect(findings).toMatchObject([
      { message: expect.stringContaining('grows 32 bytes per session') },
    ]);
  });

  test('the symbol that keeps it mapped is named as in the source', async () => {
    const { findings } = check(await buildCase('stale-reload', release));
    expect(findings).toMatchObject([{ message: expect.stringMatching(/unique symbol \((?!_Z)/) }]);
  });

  test('a fault changes the advice on unloading', async () => {
    const [{ unload }] = check(await buildCase('signal-handler', release)).libraries;
    expect(unload.verdict).toBe('unsafe');
    expect(unload.reasons[0]).toContain('SIGWINCH');
  });
});
