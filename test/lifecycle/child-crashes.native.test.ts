// A crash in a process that the traced program started.
import { beforeAll, expect, test } from 'vitest';
import { asFirstReleased } from '../../src/report/released-wording';
import { compileLibrary, compileProgram } from '../support/compile';
import { trace } from '../support/trace';

/** Its arguments say what the child does, and then what the parent does. */
const source = `#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char **words) {
  if (count > 3) dlclose(dlopen(words[3], RTLD_NOW));
  pid_t child = fork();
  if (child == 0 && !strcmp(words[1], "exec")) execl(words[0], words[0], "return", "abort", NULL);
  if (child == 0 && !strcmp(words[1], "abort")) abort();
  if (child == 0 && !strcmp(words[1], "fault")) *(volatile int *)0 = 1;
  if (child == 0) return 0;
  wait(NULL);
  if (!strcmp(words[2], "abort")) abort();
  printf("%d", child);
  return !strcmp(words[2], "fail");
}`;

let program;
beforeAll(async () => {
  program = await compileProgram(source, { name: 'tests', flags: ['-ldl'] });
});

const crashesOf = (command) =>
  trace(command)
    .findings.filter(({ rule }) => rule === 'plugin-crash')
    .map(({ severity, location }) => `${severity} ${location.line}`);

test('a death test passes, with a hint that names the process', () => {
  const { exit, stdout, findings } = trace([program, 'abort', 'succeed']);
  const message = `Process ${stdout} (tests), a child of tests, crashed with SIGABRT at tests.c:11. Its parent went on to succeed, so this may be on purpose, as in a death test.`;
  expect({ exit, findings }).toMatchObject({ exit: 0, findings: [{ severity: 'info', message }] });
  expect(asFirstReleased(message)).toMatch(/^The process crashed with SIGABRT at tests.c:11\./);
});

test.each([
  ['a death test that runs its program again is a hint', 'exec succeed', ['info 15']],
  ['a child that returns is nothing', 'return succeed', []],
  ['an abort that fails the parent is an error', 'abort fail; :', ['error 11']],
  ["a child's abort does not hide its parent's", 'abort abort', ['error 15', 'error 11']],
  ['a memory fault is not on purpose', 'fault succeed', ['error 12']],
  ['a script that goes on excuses nothing', 'return abort; :', ['error 15']],
  ['a crash whose status is passed on is told once', 'return abort; exit $?', ['error 15']],
  ['a status that only looks like a crash is nothing', 'return succeed; exit 139', []],
])('%s', (_, rest, expected) => {
  const crashes = crashesOf(['sh', '-c', `${program} ${rest}`]);
  expect(crashes.sort()).toEqual(expected.sort());
});

test('after a fault that may explain it, the abort is an error', async () => {
  const plugin = await compileLibrary(`#include <signal.h>
    static void handle(int number) {}
    __attribute__((constructor)) static void start(void) { signal(SIGUSR1, handle); }`);
  expect(crashesOf([program, 'abort', 'succeed', plugin])).toEqual(['error 11']);
});

test('an overflowed stack is found under a script, by the status that it passes on', async () => {
  const deep = await compileProgram(
    'int main(void) { volatile char room[4096] = {0}; return main() + room[0]; }',
    { name: 'deep' },
  );
  expect(trace(['sh', '-c', `ulimit -s 1024; ${deep}; exit $?`])).toMatchObject({
    exit: 1,
    findings: [{ message: expect.stringMatching(/^Process \d+ \(deep\), .* with SIGSEGV\./) }],
  });
});
