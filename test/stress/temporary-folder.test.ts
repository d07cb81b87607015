// A temporary folder that is full, read-only or missing.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cli } from '../support/cli';
import { compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { mxnetPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

/** Mounts that only these processes see, which need no root. */
const privately = ['--user', '--map-root-user', '--mount'];
const canMount =
  spawnSync('unshare', [...privately, 'mount', '-t', 'tmpfs', 'none', scratchFolder()]).status ===
  0;

const small = 'mount -t tmpfs -o size=64k none "$TMPDIR"';
const states = {
  full: `${small} && { cat /dev/zero > "$TMPDIR/filler" 2> /dev/null; true; }`,
  'read-only': 'mount -t tmpfs -o ro none "$TMPDIR"',
  missing: 'rmdir "$TMPDIR"',
};

/** Runs the CLI after the shell command `before`, and then the command `after`. */
function opvetAfter(before, args, after = 'true') {
  const temporary = scratchFolder();
  const script = `${before} && "$@"; status=$?; ${after}; exit $status`;
  const result = spawnSync(
    'unshare',
    [...privately, 'sh', '-c', script, 'sh', process.execPath, cli, ...args],
    { encoding: 'utf8', cwd: scratchFolder(), env: { ...process.env, TMPDIR: temporary } },
  );
  return { ...result, temporary };
}

describeWith({ 'unshare with user namespaces': canMount }, 'a temporary folder', () => {
  let plugin;
  beforeAll(async () => {
    plugin = await mxnetPlugin('if (registry.operators.empty()) add("only", unary);');
  });

  describe.each(Object.entries(states))('that is %s', (_, state) => {
    test('does not keep a library from being listed', () => {
      const { status, stdout } = opvetAfter(state, ['inspect', plugin]);
      expect([status, stdout]).toEqual([0, expect.stringContaining('only')]);
    });

    test('skips the checks that need the observer, and is named', () => {
      const { status, stdout, temporary } = opvetAfter(state, ['check', '--format=json', plugin]);
      expect(status).toBe(2);
      const { checks, findings } = JSON.parse(stdout);
      expect(findings).toEqual([]);
      expect(checks.slice(0, 2)).toMatchObject([
        { name: 'load-unload', status: 'skipped', reason: expect.stringContaining(temporary) },
        { name: 'register-twice', status: 'passed' },
      ]);
    });

    test('stops a trace before the program runs, and is named', () => {
      const { status, stdout, stderr, temporary } = opvetAfter(state, ['trace', 'echo', 'ran']);
      expect([status, stdout]).toEqual([2, '']);
      expect(stderr).toContain(temporary);
      expect(stderr).toContain('TMPDIR');
    });
  });

  test('that fills up during a trace is no pass', async () => {
    const program = await compileProgram(`#include <pthread.h>
      static void *idle(void *nothing) { return nothing; }
      int main(void) {
        pthread_t thread;
        for (int count = 0; count < 2000; count++) pthread_create(&thread, 0, idle, 0), pthread_join(thread, 0);
      }`);
    const { status, stdout, stderr } = opvetAfter(small, ['trace', program], 'ls -A "$TMPDIR"');
    expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining('no room')]);
  });

  test('a trace that cannot be saved for want of room leaves the earlier one whole', () => {
    const disk = scratchFolder();
    const saved = path.join(disk, 'run.opvet-trace');
    const fill = `mount -t tmpfs -o size=8k none ${disk} && echo earlier > ${saved}`;
    const { status, stdout, stderr } = opvetAfter(
      fill,
      ['trace', '--save', saved, 'true', 'x'.repeat(20_000)],
      `cat ${disk}/*`,
    );
    expect([status, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('Cannot save the trace'),
      '',
    ]);
    expect(stdout).toMatch(/\.\nearlier\n$/);
  });
});
