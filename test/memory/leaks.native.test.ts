import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allReleases } from '../lifecycle/cases';
import { opvetJson } from '../support/cli';
import { alarms } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin, ortSource } from '../support/plugins';
import { newRelease, oldRelease } from '../support/runtimes';
import { buildPlugin, fixture, lineWith } from './fixtures';

const marked = readFileSync(fixture('leaks.cc'), 'utf8')
  .split('\n')
  .flatMap((text, index) => {
    const [, cycle, operator] = /\/\/ (run|session) (\w+)$/.exec(text) ?? [];
    return cycle ? `${operator} per ${cycle} at ${fixture('leaks.cc')}:${index + 1}` : [];
  });

function told({ message, location }) {
  const [, cycle, operator] = /per (run|session) of (\w+)/.exec(message) ?? [];
  return `${operator} per ${cycle} at ${location.path}:${location.line}`;
}

async function check(release, flags, seconds = '900') {
  const plugin = await buildPlugin('leaks.cc', ...flags);
  const report = opvetJson(['check', plugin, '--runtime', release.library, '--timeout', seconds]);
  return { ...report, memory: report.checks.find(({ name }) => name === 'memory') };
}

describeWith({ ...oldRelease.needs, ...newRelease.needs }, 'in kernels', () => {
  test('each leak is reported once, for its cycle and on its line', async () => {
    const { findings } = await check(newRelease, ['-O2', '-DALL']);
    expect(alarms(findings).map(told).sort()).toEqual(marked.toSorted());
    const messages = findings.map(({ message }) => message).join('\n');
    expect(messages).toMatch(/grows 4 kB per run of New\b.*Free it before Compute returns/);
    expect(messages).toMatch(/grows 4 bytes per run of History\b.*freed only with the session/);
  }, 600_000);

  test('the mended twins, and caches with a limit, are no leak', async () => {
    const { findings, memory } = await check(newRelease, ['-O2', '-DALL', '-DFIXED']);
    expect([findings, memory.status]).toEqual([[], 'passed']);
  });

  test('a cache that had no time to fill is a hint, and the check does not deny it', async () => {
    const { findings, memory } = await check(newRelease, ['-DSLOW'], '30');
    expect(findings).toMatchObject([
      { severity: 'info', message: expect.stringContaining('may be a cache') },
    ]);
    expect(memory.reason).not.toContain('No growth');
  });
});

for (const release of allReleases.filter(({ version }) => version !== newRelease.version)) {
  describeWith({ ...oldRelease.needs, ...release.needs }, `on ${release.version}`, () => {
    test('a run is told from a session, also in the arena', async () => {
      const { findings } = await check(release, []);
      expect(findings.map(told)).toEqual(marked.filter((leak) => /^(Arena|Lazy)/.test(leak)));
    });
  });
}

describeWith(oldRelease.needs, 'outside kernels', () => {
  test.each([
    ['each time it is registered', 'static void *volatile lost; lost = malloc(8192);'],
    ['each time it is loaded', 'static void *volatile table; if (!table) table = malloc(8192);'],
  ])('a leak %s has its line', async (words, statement) => {
    const plugin = await ortPlugin(statement);
    const { findings } = opvetJson(['check', plugin, '--runtime', oldRelease.library]);
    expect(findings.find(({ message }) => message.includes(words))).toMatchObject({
      rule: 'growing-leak',
      location: { line: lineWith(ortSource(statement), statement) },
    });
  });

  test('without debug information, a leak names its function', async () => {
    const plugin = await ortPlugin('static void *volatile lost; lost = malloc(8192);', {
      flags: ['-g0'],
    });
    const { findings } = opvetJson(['check', plugin, '--runtime', oldRelease.library]);
    expect(findings[0].message).toContain('is allocated at RegisterCustomOps (libplugin.so+0x');
  });
});
