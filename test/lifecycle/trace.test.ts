import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { findProgram } from '../../src/binary/programs';
import { parseTrace, readTrace } from '../../src/engine/observe/trace-file';
import { opvet } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { alarms } from '../support/inspect';
import { describeWith } from '../support/needs';
import { mxnetPlugin } from '../support/plugins';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';
import { bugOf, buildCase, linesNamed } from './cases';

const leavesHandler = `#include <signal.h>
static void handle(int number) {}
__attribute__((constructor)) static void start(void) { signal(SIGUSR1, handle); }`;

/** A program that opens its argument, runs `between`, closes it, and runs `after`. */
const opener = (between = '', after = '') =>
  compileProgram(
    `#include <dlfcn.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int count, char **arguments) {
      void *library = dlopen(arguments[1], RTLD_NOW);
      ${between}
      dlclose(library);
      ${after}
    }`,
    { flags: ['-ldl'] },
  );

test('an MXNet extension may be closed only if its registrations were not asked for', async () => {
  const plugin = await mxnetPlugin('');
  expect(alarms(trace([await opener('dlsym(library, "_opVersion");'), plugin]).findings)).toEqual(
    [],
  );
  expect(
    alarms(trace([await opener('dlsym(library, "_opRegGet");'), plugin]).findings),
  ).toMatchObject([
    {
      rule: 'unsafe-unload',
      severity: 'warning',
      location: { line: 7 },
      related: [{ location: { line: 6 } }],
    },
  ]);
});

test('a crash inside an unloaded library is put down to its close', async () => {
  const host = await opener('void (*kept)(void) = dlsym(library, "work");', 'kept();');
  const { findings } = trace([host, await compileLibrary('void work(void) {}')], {
    flags: ['--reserve-addresses'],
  });
  expect(findings).toMatchObject([
    { rule: 'unsafe-unload', location: { line: 7 }, related: [{ location: { line: 8 } }] },
  ]);
});

test('a late destructor that cleans up, or another open handle, is no fault', async () => {
  const tidy = `${leavesHandler}\n__attribute__((destructor(101))) static void stop(void) { signal(SIGUSR1, SIG_DFL); }`;
  expect(trace([await opener(), await compileLibrary(tidy)]).findings).toEqual([]);
  expect(
    trace([await opener('dlopen(arguments[1], RTLD_NOW);'), await compileLibrary(leavesHandler)])
      .findings,
  ).toEqual([]);
});

test('a fault is followed through a shell and a fork, and reported once however often it happens', async () => {
  const host = await opener('if (fork()) return wait(0) < 0;');
  const script = `for round in 1 2 3; do "${host}" "${await compileLibrary(leavesHandler)}"; done`;
  expect(trace(['sh', '-c', script]).findings).toMatchObject([{ rule: 'unsafe-unload' }]);
});

test('any path is safe, and without debug information a place is a function and an offset', async () => {
  const plugin = await compileLibrary(leavesHandler, { flags: ['-g0'] });
  const odd = path.join(path.dirname(plugin), 'lib "ö\\\n{"type":".so');
  renameSync(plugin, odd);
  const host = await opener();
  execFileSync('strip', ['--strip-debug', host]);
  const [finding] = trace([host, odd]).findings;
  expect(finding.location).toEqual({ path: odd });
  expect(finding.message).toMatch(/is closed at main \(program\+0x[\da-f]+\).* set at start \(/s);
});

test.each([
  [
    "a host's thread that carries a plugin's function and has finished with it",
    `void *library = dlopen(arguments[1], RTLD_NOW);
    std::thread thread([work = (void (*)())dlsym(library, "work")] { work(); step = 1; while (step != 2); });
    while (step != 1);
    dlclose(library);`,
  ],
  [
    'a thread_local with a stale pointer that its destructor leaves alone',
    `struct Scratch { const char *last; std::vector<char> own = std::vector<char>(2000); };
    char *input = new char[2000];
    std::thread thread([input] { thread_local Scratch scratch{input}; step = 1; while (step != 2); });
    while (step != 1);
    delete[] input;`,
  ],
])('%s is no fault', async (_, body) => {
  const source = `#include <atomic>\n#include <dlfcn.h>\n#include <thread>\n#include <vector>
    static std::atomic<int> step;
    int main(int, char **arguments) { ${body} step = 2; thread.join(); }`;
  const program = await compileProgram(source, { language: 'cc', flags: ['-ldl'] });
  expect(trace([program, await compileLibrary('void work(void) {}')]).findings).toEqual([]);
});

test('a handler that is set by a tail call is placed in its own library', async () => {
  const { findings } = trace([
    await opener(),
    await compileLibrary(leavesHandler, { flags: ['-O2'] }),
  ]);
  expect(findings[0].location.path).toMatch(/libplugin\.c$/);
});

test("a dependency's fault names the library that brought it", async () => {
  const dependency = await compileLibrary(leavesHandler, { name: 'libdeep.so' });
  const { findings } = trace([
    await opener(),
    await compileLibrary('int plugin;', { flags: ['-Wl,--no-as-needed', dependency] }),
  ]);
  expect(findings[0].message).toMatch(/^libdeep.so is unloaded along with libplugin.so .*nodelete/);
});

test('a process that is left running is said to be unwatched', async () => {
  const { program } = trace([
    await compileProgram(
      '#include <unistd.h>\nint main(void) { if (fork()) return usleep(200000); close(1); close(2); sleep(10); }',
    ),
  ]);
  expect(program.notes.join()).toContain('left a process running');
});

test('a comment on the line silences a finding', async () => {
  const plugin = await compileLibrary(
    `${leavesHandler} // opvet-ignore unsafe-unload: nobody sends it`,
  );
  expect(trace([await opener(), plugin])).toMatchObject({ exit: 0, findings: [] });
});

test('a program that is ended at the deadline still gets its report', async () => {
  const { findings, program, skipped } = trace(
    [await opener('', 'pause();'), await compileLibrary(leavesHandler)],
    { flags: ['--timeout', '3'] },
  );
  expect([findings.length, program.ending]).toEqual([1, 'was ended by SIGTERM']);
  expect(skipped).toEqual([
    { path: program.command[0], reason: expect.stringContaining('at the timeout of 3 s') },
  ]);
});

test('a timeout that is longer than a timer can wait does not end the program', () => {
  expect(trace(['sleep', '0.2'], { flags: ['--timeout', '9999999'] })).toMatchObject({
    program: { ending: 'exited with status 0' },
    skipped: [],
  });
});

test.each([
  ['missing', async () => 'no-such-program', 'There is no program'],
  [
    'static',
    () => compileProgram('int main(void) {}', { flags: ['-static'] }),
    'without being observed',
  ],
])('a %s program is no pass', async (_, make, words) => {
  expect(opvet(['trace', '--', await make()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test('a trace in format 1 opens whole', async () => {
  const file = path.join(import.meta.dirname, 'version-1.opvet-trace');
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  const findings = saved.findings.map((finding) => ({ ...finding, key: '' }));
  expect(await readTrace(file)).toEqual({ ...saved, findings });
});

test.each([
  ['{"format":"opvet-trace","vers', 'not valid JSON'],
  ['[]', 'is not an Opvet trace'],
  ['{"format":"opvet-trace","version":2}', 'from a later Opvet'],
  ['{"format":"opvet-trace","version":1,"command":[7]}', 'damaged at command.0'],
])('%s is refused', (text, words) => {
  expect(() => parseTrace(text, 'run.opvet-trace')).toThrow(words);
});

describeWith(newRelease.needs, 'with a runtime', () => {
  test('a saved trace has bars, counts and marks', async () => {
    const cwd = await buildCase('env-logger', newRelease);
    const { findings } = trace(['./host'], { cwd, flags: ['--save', 'run.opvet-trace'] });
    const { timeline, ...saved } = await readTrace(path.join(cwd, 'run.opvet-trace'));
    const bar = (label) => timeline.bars.find((each) => each.label === label);
    expect(saved.findings).toEqual(findings);
    expect(bar('Env').counts.map(({ count }) => count)).toEqual([1, 2, 1, 2]);
    expect(bar('backend.so').endedAt.path).toMatch(/host\.c$/);
    expect(timeline.marks).toContainEqual({
      finding: findings.findIndex(({ rule }) => rule === 'unsafe-unload'),
      time: bar('backend.so').end,
      bar: bar('backend.so').id,
    });
  });

  test('a close under a session that only a unique symbol hides is reported, and NODELETE is safe', async () => {
    const cwd = await buildCase('close-under-session', newRelease);
    const replace = (name, ...defines) =>
      buildCase(name, newRelease, ...defines).then((other) =>
        renameSync(path.join(other, 'plugin.so'), path.join(cwd, 'plugin.so')),
      );
    await replace('stale-reload');
    expect(alarms(trace(['./host'], { cwd }).findings)).toMatchObject([
      { rule: 'unsafe-unload', severity: 'warning' },
    ]);
    await replace('stale-reload', '-DFIXED', '-Wl,-z,nodelete');
    expect(alarms(trace(['./host'], { cwd }).findings)).toEqual([]);
  });

  test.each([
    ['an Env that has since ended', 'api->ReleaseEnv(env); create(); create();', []],
    ['the present Env', 'create();', [{ rule: 'double-env' }]],
  ])('at _exit, with an unloaded library behind %s', async (_, rest, expected) => {
    const creating = `#include "ort_abi.h"
      #define api OrtGetApiBase()->GetApi(16)
      static OrtEnv *create(void) { OrtEnv *env; api->CreateEnv(3, "test", &env); return env; }`;
    const plugin = await compileLibrary(`${creating}\nOrtEnv *start(void) { return create(); }`);
    const host = await compileProgram(
      `#include <dlfcn.h>\n#include <unistd.h>\n${creating}
      int main(int count, char **arguments) {
        void *library = dlopen(arguments[1], RTLD_NOW);
        OrtEnv *env = ((OrtEnv *(*)(void))dlsym(library, "start"))();
        dlclose(library);
        ${rest}
        _exit(0);
      }`,
      { flags: ['-ldl', ...newRelease.link, ...newRelease.rpath] },
    );
    expect(trace([host, plugin]).findings).toMatchObject(expected);
  });

  test('optimised C++ is placed on its own line, not in the header', async () => {
    const source = `#include <onnxruntime_cxx_api.h>
      int main() {
        Ort::Env first(ORT_LOGGING_LEVEL_ERROR);
        Ort::Env second(ORT_LOGGING_LEVEL_WARNING);
      }`;
    const { include, link, rpath } = newRelease;
    const { findings } = trace([
      await compileProgram(source, {
        language: 'cc',
        flags: ['-O2', ...include, ...link, ...rpath],
      }),
    ]);
    expect(findings).toMatchObject([
      { rule: 'double-env', location: { path: expect.stringMatching(/program\.cc$/), line: 4 } },
    ]);
  });

  test('a domain that is released before its session is made', async () => {
    const source = `#include <onnxruntime_cxx_api.h>
      int main() {
        Ort::Env env;
        Ort::SessionOptions options;
        { Ort::CustomOpDomain domain("gone"); options.Add(domain); }
        try { Ort::Session session(env, "", 1, options); } catch (...) {}
      }`;
    const { include, link, rpath } = newRelease;
    const { findings } = trace([
      await compileProgram(source, { language: 'cc', flags: [...include, ...link, ...rpath] }),
    ]);
    expect(findings).toMatchObject([{ rule: 'op-lifetime', location: { line: 5 } }]);
  });
});

describeWith(
  {
    ...newRelease.needs,
    gdb: findProgram('gdb'),
    'llvm-symbolizer': findProgram('llvm-symbolizer'),
  },
  'code in a header',
  () => {
    test.each([[['llvm-symbolizer']], [['addr2line', 'gdb']]])(
      'is put in its own file by %j',
      async (tools) => {
        const PATH = scratchFolder();
        for (const tool of tools) symlinkSync(findProgram(tool), path.join(PATH, tool));
        const { findings } = trace(['./host'], {
          cwd: await buildCase('env-provider', newRelease),
          env: { ...process.env, PATH },
        });
        expect(findings[0].location.path).toMatch(/host\.h$/);
        expect(linesNamed(findings, 'double-env')).toContain(bugOf('env-provider'));
      },
    );
  },
);

describeWith(
  { 'conda-forge python-onnxruntime': findTool('python-onnxruntime'), ...newRelease.needs },
  'Python',
  () => {
    test('gets the unload rules, and is told what is not seen', async () => {
      const cwd = await buildCase('thread-running', newRelease, '-DPAUSE_US=9000000');
      writeFileSync(
        path.join(cwd, 'use.py'),
        'import onnxruntime\nonnxruntime.SessionOptions().register_custom_ops_library("./plugin.so")\n',
      );
      const { findings, program } = trace(
        [path.join(findTool('python-onnxruntime'), 'bin/python'), 'use.py'],
        { cwd },
      );
      expect(linesNamed(findings, 'unsafe-unload')).toEqual([bugOf('thread-running')]);
      expect(findings).toHaveLength(1);
      expect(program.notes.join()).toContain('Envs and sessions are not seen');
    });
  },
);
