// Kernels that are built with a sanitizer, in each command that reaches them.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../scripts/compile.mjs';
import { opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { newRelease, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';
import { buildPlugin, fixture } from './fixtures';

const source = readFileSync(fixture('faults.cc'), 'utf8').split('\n');

/** Such as "Wraps: plugin-crash error", by the mark on the finding's line. */
const told = (findings) =>
  findings
    .map(({ rule, severity, location: { line = 0 }, message }) => {
      const mark = /\/\/ (\w+)$/.exec(source[line - 1] ?? '')?.[1];
      return `${mark ?? message}: ${rule} ${severity}`;
    })
    .sort();

const builds = {
  'address,undefined': ['Builds', 'BuildsToo', 'Overflows', 'Stale', 'Wraps', 'Leaks', 'Sound'],
  thread: ['Races', 'Sound'],
  leak: ['Leaks', 'Sound'],
};
const built = {};
const plugin = (tool) =>
  (built[tool] ??= buildPlugin(
    'faults.cc',
    `-fsanitize=${tool}`,
    `-DOPERATORS=${builds[tool].map((name) => `ADD(${name})`).join(';')}`,
  ));

async function opvetOn(tool, [command, ...args], variables = {}) {
  const flags = ['--runtime', newRelease.library, '--timeout', '300'];
  const env = { ...process.env, ASAN_OPTIONS: 'detect_leaks=1', ...variables };
  return opvetJson([command, await plugin(tool), ...args, ...flags], { env });
}

function casesOf(operators) {
  const cases = operators.map((operator, at) => ({ name: `${at}`, operator, inputs: [[1, 2, 3]] }));
  const folder = scratchFolder({ 'all.opvet.json': JSON.stringify({ version: 1, cases }) });
  return ['--cases', path.join(folder, 'all.opvet.json')];
}

describeWith({ ...oldRelease.needs, ...newRelease.needs }, 'in a real runtime', () => {
  test('inspect: a report on made-up attributes is a hint, from whichever child', async () => {
    const { findings, libraries, exit } = await opvetOn('address,undefined', ['inspect']);
    expect(told(findings)).toEqual(['Builds: kernel-memory info', 'BuildsToo: kernel-memory info']);
    expect(findings[0].message).toContain('while plugin.so was creating a kernel');
    expect(libraries[0].notes.join()).toContain('LeakSanitizer is off');
    expect(exit).toBe(0);
  });

  test("run: on the user's inputs it is an error, in each case and amid much output", async () => {
    const cases = casesOf(['Sound', 'Wraps', 'Wraps', 'Overflows', 'Builds', 'Sound']);
    const { findings, runs } = await opvetOn('address,undefined', ['run', ...cases], {
      CHATTER: '1',
    });
    expect(told(findings)).toEqual([
      'Builds: kernel-memory error',
      'BuildsToo: kernel-memory info',
      'Overflows: kernel-memory error',
      'Wraps: plugin-crash error',
    ]);
    expect(runs.map(({ status }) => status).join(' ')).toBe(
      'passed failed failed crashed crashed passed',
    );
    expect(findings.at(-1).message).toContain('To repeat it: opvet run');
  });

  test("run: a race between a kernel's own threads", async () => {
    const { findings, runs } = await opvetOn('thread', ['run', ...casesOf(builds.thread)]);
    expect(told(findings)).toEqual(['Races: kernel-state error']);
    expect(runs.map(({ status }) => status)).toEqual(['failed', 'passed']);
  });

  test.each([
    [
      'address,undefined',
      [
        'Builds: kernel-memory info',
        'BuildsToo: kernel-memory info',
        'Leaks: growing-leak warning',
        'Overflows: kernel-memory info',
        'Stale: kernel-memory warning',
        'Wraps: plugin-crash info',
      ],
    ],
    ['thread', ['Races: kernel-state warning']],
    ['leak', ['Leaks: growing-leak warning']],
  ])(
    'check under -fsanitize=%s: a guess excuses only what may rest on it',
    async (tool, expected) => {
      const { findings, checks } = await opvetOn(tool, ['check']);
      expect(told(findings)).toEqual(expected);
      expect(checks.filter(({ status }) => status !== 'passed' && status !== 'failed')).toEqual([]);
    },
  );

  test.each([
    [
      'address,undefined',
      [
        'Overflows: kernel-memory error',
        'Wraps: plugin-crash error',
        'Leaks: growing-leak warning',
      ],
    ],
    ['thread', ['Races: kernel-state error']],
  ])('trace under -fsanitize=%s', async (tool, expected) => {
    const cwd = path.dirname(await plugin(tool));
    await compile(fixture('../lifecycle/cases/common/simple_host.c'), path.join(cwd, 'host'), [
      `-fsanitize=${tool}`,
      ...oldRelease.include,
      ...oldRelease.link,
      ...oldRelease.rpath,
    ]);
    for (const each of expected) {
      const env = { ...process.env, TRACED: each.split(':')[0] };
      expect(told(trace(['./host'], { cwd, env }).findings)).toEqual([each]);
    }
  });
});
