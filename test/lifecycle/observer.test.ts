// The observer must change nothing that a program can see.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { readLinkage } from '../../src/binary/read-binary';
import { distFolder } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

const headers = [
  'dlfcn',
  'errno',
  'fcntl',
  'pthread',
  'signal',
  'stdio',
  'stdlib',
  'string',
  'sys/wait',
  'unistd',
];
const prelude = `#define _GNU_SOURCE\n${headers.map((name) => `#include <${name}.h>\n`).join('')}`;

/** Runs a program plainly and traced, expects the same of both, and gives the traced run. */
async function sameBothWays(source, { flags = [], ...options } = {}) {
  const program = await compileProgram(prelude + source, { flags: [...flags, '-ldl'], ...options });
  const input = 'typed\n';
  const plain = spawnSync(program, { encoding: 'utf8', input });
  const traced = trace([program], { input });
  expect(plain.stdout).not.toBe('');
  expect([traced.stdout, traced.stderr]).toEqual([plain.stdout, plain.stderr]);
  expect(traced.program.ending).toContain(plain.signal ?? `status ${plain.status}`);
  return traced;
}

test('input, output, exit status, errno and descriptors', async () => {
  await sameBothWays(`
    static void *nothing(void *unused) { return NULL; }
    int main(void) {
      char line[16]; pthread_t thread;
      errno = EDOM; pthread_create(&thread, NULL, nothing, NULL); pthread_join(thread, NULL);
      printf("%s errno %d, next descriptor %d\\n", fgets(line, sizeof line, stdin), errno, dup(0));
      fputs("on stderr", stderr);
      return 7;
    }`);
});

test('a stack that unwinds to an unmapped address, as an FFI or a coroutine may leave it', async () => {
  await sameBothWays(`
    static void with_false_caller(void) {
      void *volatile *return_address = (void **)__builtin_frame_address(0) + 1, *saved = *return_address;
      *return_address = (void *)0x1234;
      dlopen("libm.so.6", RTLD_NOW);
      *return_address = saved;
    }
    int main(void) { with_false_caller(); puts("survived"); }`);
});

test("RUNPATH, $ORIGIN, RTLD_NEXT and dlerror stay the caller's", async () => {
  const folder = scratchFolder();
  await compileLibrary('int inner;', {
    folder: path.join(folder, 'lib/private'),
    name: 'libinner.so',
  });
  await compileLibrary(
    `${prelude} void *open_inner(void) { return dlopen("libinner.so", RTLD_NOW); }`,
    {
      folder: path.join(folder, 'lib'),
      name: 'libouter.so',
      flags: ['-ldl', '-Wl,--enable-new-dtags,-rpath,$ORIGIN/private'],
    },
  );
  const { stdout } = await sameBothWays(
    `int main(void) {
      void *outer = dlopen("libouter.so", RTLD_NOW);
      printf("inner %d\\n", ((void *(*)(void))dlsym(outer, "open_inner"))() != NULL);
      printf("next %d\\n", dlsym(RTLD_NEXT, "sigaction") == dlsym(RTLD_DEFAULT, "sigaction"));
      dlopen("libabsent.so", RTLD_NOW); signal(SIGUSR1, SIG_IGN); puts(dlerror());
      printf("libgcc %d\\n", dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL);
    }`,
    { folder, flags: ['-Wl,--enable-new-dtags,-rpath,$ORIGIN/lib'] },
  );
  expect(stdout).toContain('inner 1\nnext 1');
});

test('its own signal handlers, and the default that it finds', async () => {
  const { findings } = await sameBothWays(`
    static void handle(int number) { puts("handled"); }
    int main(void) {
      struct sigaction before;
      sigaction(SIGBUS, NULL, &before);
      printf("default %d %d\\n", before.sa_handler == SIG_DFL, signal(SIGSEGV, handle) == SIG_DFL);
      raise(SIGSEGV);
    }`);
  expect(findings).toEqual([]);
});

test.each([
  ['a fault', '*(volatile int *)0 = 1;'],
  ['an abort', 'abort();'],
  ['a fault after restoring the default', 'signal(SIGSEGV, SIG_DFL); *(volatile int *)0 = 1;'],
])('%s ends it by the same signal, and is placed', async (_, fault) => {
  const { findings } = await sameBothWays(
    `int main(void) { puts("start"); fflush(stdout);\n${fault} }`,
  );
  expect(findings).toMatchObject([
    { rule: 'plugin-crash', location: { line: headers.length + 3 } },
  ]);
});

test('an overflowed stack is still reported', async () => {
  const { findings } = await sameBothWays(
    'int deep(int n) { return deep(n + 1) + 1; } int main(void) { puts("start"); fflush(stdout); return deep(0); }',
  );
  expect(findings).toMatchObject([
    { rule: 'plugin-crash', message: expect.stringContaining('SIGSEGV') },
  ]);
});

test('fork and exec beside busy threads, with every descriptor closed', async () => {
  await sameBothWays(`
    static void *churn(void *unused) { for (int i = 0; i < 300; i++) dlsym(dlopen(NULL, RTLD_NOW), "puts"); pthread_exit(NULL); }
    int main(void) {
      for (int descriptor = 3; descriptor < 256; descriptor++) close(descriptor);
      pthread_t threads[3];
      for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, churn, NULL);
      for (int i = 0; i < 30; i++) {
        if (fork() == 0) { execlp("echo", "echo", "child", NULL); _exit(1); }
        wait(NULL);
      }
      for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    }`);
});

test('a program built with AddressSanitizer', async () => {
  await sameBothWays(
    'int main(void) { free(malloc(1)); dlclose(dlopen("libm.so.6", RTLD_NOW)); puts("sane"); }',
    { flags: ['-fsanitize=address'] },
  );
});

test('it needs nothing newer than glibc 2.28', () => {
  const { neededVersions } = readLinkage(path.join(distFolder, 'observer.so')).binary;
  const minors = neededVersions.map(({ version }) => Number(/^GLIBC_2\.(\d+)/.exec(version)[1]));
  expect(Math.max(...minors)).toBeLessThanOrEqual(28);
});

describeWith(newRelease.needs, "the observer's slots", () => {
  test('are those of the real header', async () => {
    const folder = path.join(root, 'src/observer');
    const text = readdirSync(folder)
      .map((name) => readFileSync(path.join(folder, name), 'utf8'))
      .join('');
    const calls = [...text.matchAll(/\{"(\w+)", (\d+), \d+,/g)];
    const tableOf = (name) =>
      /^Create(SessionFromModel|ModelEditor)/.test(name) ? 'OrtModelEditorApi' : 'OrtApi';
    const lines = calls.map(
      ([, name]) => `printf("%zu\\n", offsetof(${tableOf(name)}, ${name}) / 8);`,
    );
    const source = `#include <stddef.h>\n#include <stdio.h>\n#include "onnxruntime_c_api.h"\nint main(void) { ${lines.join('')} }`;
    const slots = execFileSync(await compileProgram(source, { flags: newRelease.include }), {
      encoding: 'utf8',
    });
    expect(calls.length).toBeGreaterThan(25);
    expect(slots.trim().split('\n')).toEqual(calls.map(([, , slot]) => slot));
  });
});

test('a program built with ThreadSanitizer', async () => {
  await sameBothWays(
    `static void *reload(void *name) { dlclose(dlopen(name, RTLD_NOW)); return NULL; }
    int main(void) {
      pthread_t threads[4];
      // In turn, as the sanitizer sees races of its own in a loader that two threads use at once.
      for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, reload, "libutil.so.1");
        pthread_join(threads[i], NULL);
      }
      puts("sane");
    }`,
    { flags: ['-fsanitize=thread'] },
  );
});

test("a linked library's fork handlers may stop and start threads", async () => {
  const pool = await compileLibrary(
    `${prelude}
    #include <string>
    static pthread_t worker;
    static void *work(void *) { thread_local std::string scratch(100, 'x'); usleep(1000); return NULL; }
    static void start() { pthread_create(&worker, NULL, work, NULL); }
    static void stop() { pthread_join(worker, NULL); }
    __attribute__((constructor)) static void set_up() { start(); pthread_atfork(stop, start, start); }`,
    { language: 'cc' },
  );
  await sameBothWays('int main(void) { if (fork() == 0) _exit(0); wait(NULL); puts("forked"); }', {
    flags: ['-Wl,--no-as-needed', pool],
  });
});
