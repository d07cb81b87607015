// A traced program inherits what it would have without Opvet.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { compileProgram } from '../support/compile';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

/** Runs a script in which `$TRACE` goes before a command, to trace it or, if `plain`, to do nothing. */
function inShell(shell, script, { plain = false, cwd = scratchFolder() } = {}) {
  const TRACE = plain ? 'env' : `${process.execPath} ${cli} trace --output report --`;
  const env = { ...process.env, TRACE };
  const { stdout, stderr } = spawnSync(shell, ['-c', script], { cwd, env, encoding: 'utf8' });
  return stdout + stderr;
}

test('its descriptors, and no others', () => {
  const script = `echo piped | $TRACE sh -c 'ls /proc/$$/fd; echo written >&3; cat <&5 >&9' \
    3>file 5<&0 </dev/null 7</dev/null 9>&1 12>file 40>file; cat file`;
  const plain = inShell('bash', script, { plain: true });
  expect(plain).toContain('9\npiped\nwritten\n');
  expect(inShell('bash', script)).toBe(plain);
});

test("make's jobserver", () => {
  const cwd = scratchFolder({
    Makefile: 'all:\n\t+@$(TRACE) $(MAKE) -s inner\ninner:\n\t@echo $(MAKEFLAGS)\n',
  });
  expect(inShell('sh', 'make -s -j2', { cwd })).toMatch(/^s -j2 --jobserver-auth=\S+\n$/);
});

test.each([
  ['in bash', 'bash', 'nohup $TRACE $PROGRAM'],
  ['around a script', 'sh', `nohup sh -c '$TRACE $PROGRAM; :'`],
  ['from a terminal', 'sh', 'nohup $TRACE $PROGRAM 0>/dev/null'],
])('nohup %s', (_, shell, line) => {
  const cwd = scratchFolder({ 'hang-up': 'kill -HUP $PPID $$; echo alive' });
  expect(inShell(shell, `export PROGRAM='sh hang-up'; ${line}`, { cwd })).toBe('alive\n');
  expect(readFileSync(path.join(cwd, 'report'), 'utf8')).toMatch(/exited with status 0\.$/m);
});

test('without nohup no signal is ignored or blocked', () => {
  const { stdout } = trace(['grep', '-E', 'Sig(Ign|Blk)', '/proc/self/status']);
  // glibc keeps two signals above 31 for itself.
  expect(stdout).toMatch(/^SigBlk:\t0+\nSigIgn:\t\w{8}[08]0{7}\n$/);
});

test("the manual's way to give it signals and a limit that Node would reset", () => {
  const command = 'env --ignore-signal=USR1 --block-signal=USR2 prlimit --nofile=100: cat';
  const { stdout } = trace([...command.split(' '), '/proc/self/status', '/proc/self/limits']);
  expect(stdout).toMatch(/SigBlk:\t0+800\nSigIgn:\t\w+0200\n.*Max open files +100 /s);
});

test('a program built with AddressSanitizer may be given its own options', async () => {
  const source = `#include <stdio.h>\n#include <stdlib.h>
    int main(void) { for (int i = 0; i < 9; i++) printf("%d", !!malloc(99)); }`;
  const program = await compileProgram(source, { flags: ['-fsanitize=address'] });
  expect(trace(['sh', '-c', `ASAN_OPTIONS=detect_leaks=0 ${program}`])).toMatchObject({
    stdout: '111111111',
    stderr: '',
    findings: [],
    skipped: [],
  });
});
