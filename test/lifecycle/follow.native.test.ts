// A trace follows the program into every process that it starts, or names the one that it lost.
import { chmodSync, chownSync, copyFileSync, cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readTrace } from '../../src/engine/observe/trace-file';
import { distFolder, opvet } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

// prettier-ignore
const ways = [
  'execl', 'execle', 'execlp', 'execv', 'execve', 'execvp', 'execvpe', 'fexecve', 'execveat',
  'posix_spawn', 'posix_spawnp', 'system', 'popen', 'vfork',
];

/** Opens and closes its first argument, after what its second asks for. */
const host = `#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **words) {
  const char *first = count > 2 ? words[2] : "";
  if (!strcmp(first, "setuid") && setuid(65534)) return 1;
  if (!strcmp(first, "raw") && syscall(SYS_setuid, 65534)) return 1;
  if (!strcmp(first, "daemon")) {
    if (setresuid(65534, 65534, 65534)) return 1;
    for (int descriptor = 3; descriptor < 1024; descriptor++) close(descriptor);
    close_range(3, ~0U, 0);
  }
  void *library = dlopen(words[1], RTLD_NOW);
  if (!strcmp(first, "chroot") && chroot(".")) return 1;
  if (!strcmp(first, "exhaust")) while (open("/dev/null", O_RDONLY) >= 0);
  dlclose(library);
  printf("ran %d\\n", dup(0));
}`;

const faulty = `#include <signal.h>
static void handle(int number) {}
__attribute__((constructor)) static void start(void) { signal(SIGUSR1, handle); }`;

const folder = scratchFolder();
const inFolder = (name) => path.join(folder, name);
const inShell = (script, options = {}) => trace(['sh', '-ec', script], { cwd: folder, ...options });
const eachWay = (rest) => `for way in ${ways.join(' ')}; do ./launcher $way ${rest}; done`;
const unloaded = ({ findings }) => findings.map(({ message }) => message.split('.so')[0]);
const clean = { stderr: '', skipped: [], program: { ending: 'exited with status 0' } };

beforeAll(async () => {
  chmodSync(folder, 0o755);
  const launcher = readFileSync(path.join(import.meta.dirname, 'launcher.c'), 'utf8');
  await Promise.all([
    compileProgram(launcher, { folder, name: 'launcher' }),
    compileProgram(host, { folder, name: 'host', flags: ['-ldl'] }),
    compileProgram('int main(void) {}', { folder, name: 'static', flags: ['-static'] }),
    compileLibrary(faulty, { folder, name: 'faulty.so' }),
    compileLibrary('int sound;', { folder, name: 'sound.so' }),
  ]);
  for (const way of ways) {
    copyFileSync(inFolder('faulty.so'), inFolder(`${way}.so`));
    copyFileSync(inFolder('static'), inFolder(`static-${way}`));
  }
});

test('every way of starting a program is followed through an empty environment', () => {
  const traced = inShell(eachWay('./host ./$way.so'));
  expect(traced).toMatchObject({
    ...clean,
    exit: 1,
    stdout: 'ran 3\n'.repeat(7) + 'ran 4\n'.repeat(2) + 'ran 3\n'.repeat(5),
  });
  expect(unloaded(traced)).toEqual(ways);
});

test('a sound program is quiet in every way, and so is a start that fails', () => {
  const script = `${eachWay('./host ./sound.so')}; (${eachWay('./absent x || :')}) 2>/dev/null`;
  expect(inShell(script)).toMatchObject({ ...clean, exit: 0, findings: [] });
});

test.each([
  ['./absent', 'cannot find'],
  ['/dev/null', 'cannot run'],
])('a launcher that fails to start %s is not a whole run', (command, cause) => {
  expect(trace(['env', command]).skipped).toEqual([
    { path: 'env', reason: expect.stringContaining(cause) },
  ]);
});

test("a replaced LD_PRELOAD is followed, and the program's own library stays first", () => {
  const traced = inShell(
    `export LD_PRELOAD=libm.so.6; printenv LD_PRELOAD; exec ./host ./faulty.so`,
  );
  expect(traced).toMatchObject({ ...clean, stdout: expect.stringMatching(/^libm.so.6:/) });
  expect(unloaded(traced)).toEqual(['faulty']);
});

test('a static program is skipped by name, however it is started', () => {
  const { exit, skipped, program } = inShell(eachWay('./static-$way x'));
  const reason = 'It is linked statically, so Opvet could not watch it.';
  expect(skipped).toHaveLength(ways.length);
  for (const way of ways)
    expect(skipped).toContainEqual({ path: inFolder(`static-${way}`), reason });
  expect([exit, program.notes]).toEqual([0, []]);
});

test('a skipped program is in the text, in SARIF and in a saved trace', async () => {
  const command = ['--', 'timeout', '60', 'static'];
  const options = { cwd: folder, env: { ...process.env, PATH: `${folder}:${process.env.PATH}` } };
  const { stdout } = opvet(['trace', '--save', 'run.opvet-trace', ...command], options);
  expect(stdout).toMatch(/^static: skipped: It is linked statically.*; 1 part skipped\.$/ms);
  expect((await readTrace(inFolder('run.opvet-trace'))).skipped).toMatchObject([
    { path: inFolder('static') },
  ]);
  const sarif = JSON.parse(opvet(['trace', '--format', 'sarif', ...command], options).stdout);
  expect(sarif.runs[0].invocations[0].toolExecutionNotifications).toContainEqual(
    expect.objectContaining({
      message: { text: expect.stringContaining('linked statically') },
      locations: [
        {
          physicalLocation: expect.objectContaining({
            artifactLocation: expect.objectContaining({ uri: 'static' }),
          }),
        },
      ],
    }),
  );
});

test('a trace that cannot be saved at the end is still reported, as incomplete', () => {
  const cwd = scratchFolder({ 'out/earlier': '' });
  const flags = ['--format', 'json', '--save', 'out/run.opvet-trace'];
  const { status, stdout } = opvet(['trace', ...flags, '--', 'rm', '-r', 'out'], { cwd });
  expect([status, JSON.parse(stdout).incomplete]).toEqual([
    2,
    expect.stringMatching(/^Cannot save/),
  ]);
});

test('a static program is skipped although its child is watched', async () => {
  const source = '#include <stdlib.h>\nint main(void) { return system("./host ./faulty.so"); }';
  const outer = await compileProgram(source, { flags: ['-static'] });
  const traced = trace([outer], { cwd: folder });
  expect([unloaded(traced), traced.skipped]).toMatchObject([['faulty'], [{ path: outer }]]);
});

test('a process that is left running is skipped by name', () => {
  const { skipped } = inShell('mkfifo up; (echo >up; exec sleep 10) >/dev/null 2>&1 & cat up');
  expect(skipped).toContainEqual({
    path: expect.stringMatching(/sh$|sleep$/),
    reason: expect.stringContaining('left a process running'),
  });
});

test.each([
  ['descriptors', 'ulimit -n 64; ./host ./faulty.so exhaust'],
  ['the size of files', 'ulimit -f 1; ./host ./faulty.so'],
])('a process that is at its limit on %s runs on, and is skipped', (_, script) => {
  const { stdout, skipped } = inShell(script);
  expect(stdout).toMatch(/^ran /);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('could not be written') }]);
});

describeWith(
  { 'the root user': process.getuid() === 0 },
  'a program that gives up its rights',
  () => {
    test.each(['setuid', 'daemon', 'chroot'])('is followed after %s', (step) => {
      const traced = trace(['./host', './faulty.so', step], { cwd: folder });
      expect(traced).toMatchObject({ ...clean, stdout: 'ran 3\n' });
      expect(unloaded(traced)).toEqual(['faulty']);
    });

    test('is quiet if it is sound', () => {
      expect(inShell('./host ./sound.so setuid')).toMatchObject({ ...clean, findings: [] });
    });

    test("is followed into what it starts, even where only root may read Opvet's folder", () => {
      const copy = scratchFolder();
      cpSync(distFolder, copy, { recursive: true });
      const traced = inShell(eachWay('./host ./$way.so drop'), { cli: path.join(copy, 'cli.js') });
      expect(traced).toMatchObject(clean);
      expect(unloaded(traced)).toEqual(ways);
    });

    test('is not taken to be still running for its id in another namespace', () => {
      expect(inShell('unshare --pid --fork sh -c "./host ./sound.so; :"')).toMatchObject(clean);
    });

    test('is skipped by name if it is set-user-ID', () => {
      const file = inFolder('set-id');
      copyFileSync(inFolder('host'), file);
      chownSync(file, 65534, 65534);
      chmodSync(file, 0o4755);
      expect(inShell('./set-id ./faulty.so')).toMatchObject({
        stderr: '',
        skipped: [{ path: file, reason: expect.stringContaining('set-user-ID') }],
      });
    });

    test('leaves the journal closed to its new user', () => {
      const script = 'test -w "$OPVET_JOURNAL" || echo closed';
      const { stdout } = inShell(
        `setpriv --reuid 65534 sh -c '${script}'; stat -c %a "$OPVET_JOURNAL" "\${OPVET_JOURNAL%/*}"`,
      );
      expect(stdout).toBe('closed\n600\n700\n');
    });

    test('is skipped by name if it goes round the C library', () => {
      expect(inShell('./host ./faulty.so raw').skipped).toEqual([
        { path: inFolder('host'), reason: expect.stringContaining('could not be written') },
      ]);
    });
  },
);
