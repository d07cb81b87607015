// `opvet trace` of programs that are built with a sanitizer.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/binary/programs';
import { traceFiles } from '../../src/engine';
import { cli } from '../support/cli';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';
import { compileWith, lineWith, needsClang } from './fixtures';

const source = `#include <pthread.h>
  #include <stdio.h>
  #include <stdlib.h>
  #include <string.h>
  #include <sys/wait.h>
  #include <unistd.h>
  int count;
  void *work(void *unused) { count++; return 0; } // race
  void *lose(void *unused) { void *volatile lost = malloc(40); lost = 0; return 0; } // leak
  void stale(void) {
    char *volatile block = malloc(4); // allocated
    free(block); // freed
    block[1] = 1; // stale
  }
  int main(int argc, char **argv) {
    pthread_t first, second;
    volatile int largest = 2147483647;
    if (!strcmp(argv[1], "stale")) stale();
    if (!strcmp(argv[1], "child")) { if (!fork()) stale(); wait(0); }
    if (!strcmp(argv[1], "wrap")) largest += argc; // wrap
    if (!strcmp(argv[1], "leak")) { pthread_create(&first, 0, lose, 0); pthread_join(first, 0); }
    if (!strcmp(argv[1], "race")) {
      pthread_create(&first, 0, work, 0); pthread_create(&second, 0, work, 0);
      pthread_join(first, 0); pthread_join(second, 0);
    }
    if (!strcmp(argv[1], "quote")) fputs("main.c:3:1: runtime error: only a quotation\\n", stderr);
    puts("went on");
  }`;

const lineOf = (mark) => lineWith(source, `// ${mark}`);
const withEnv = (variables) => ({ env: { ...process.env, ...variables } });
const staleFinding = [
  {
    rule: 'plugin-crash',
    severity: 'error',
    message: expect.stringContaining('AddressSanitizer reported heap-use-after-free'),
    location: { line: lineOf('stale') },
  },
];

for (const [compiler, needs] of [
  ['gcc', { gcc: findProgram('gcc') }],
  ['clang', needsClang],
]) {
  describeWith(needs, `built by ${compiler}`, () => {
    test.each([
      ['address', 'stale', 'plugin-crash', 'a write of 1 byte'],
      ['address', 'leak', 'growing-leak', '40 bytes in 1 block'],
      ['leak', 'leak', 'growing-leak', '40 bytes in 1 block'],
      ['undefined', 'wrap', 'plugin-crash', 'signed integer overflow'],
      ['address,undefined', 'wrap', 'plugin-crash', 'signed integer overflow'],
      ['thread', 'race', 'plugin-crash', "in the global 'count'"],
    ])(
      '-fsanitize=%s: %s lands on its line, and the program is as it was',
      (tool, fault, rule, words) => {
        const program = compileWith(compiler, source, [`-fsanitize=${tool}`]);
        const alone = spawnSync(program, [fault], { encoding: 'utf8' });
        const traced = trace([program, fault]);
        expect(traced.findings).toMatchObject([
          {
            rule,
            message: expect.stringContaining(words),
            location: { path: path.join(path.dirname(program), 'main.c'), line: lineOf(fault) },
          },
        ]);
        expect(traced.program.ending).toBe(`exited with status ${alone.status}`);
        expect(traced.stdout + traced.stderr).toContain(alone.stdout);
        expect(traced.stderr).toMatch(/Sanitizer|runtime error/);
        expect(trace([program, 'quote']).findings).toEqual([]);
      },
    );
  });
}

describeWith({ script: findProgram('script') }, 'wherever the report goes', () => {
  const build = (...flags) => compileWith('gcc', source, ['-fsanitize=address', ...flags]);
  let built;
  const program = () => (built ??= build());

  test('with its other stacks, also in a saved trace', async () => {
    const saved = path.join(scratchFolder(), 'run.opvet-trace');
    const { findings } = trace([program(), 'stale'], { flags: ['--save', saved] });
    expect(findings[0].related).toEqual(
      expect.arrayContaining(
        ['freed', 'allocated'].map((what) => ({
          message: `The block is ${what} here`,
          location: expect.objectContaining({ line: lineOf(what) }),
        })),
      ),
    );
    const opened = await (await traceFiles()).readTrace(saved);
    expect(opened).toMatchObject({ findings: staleFinding, timeline: { marks: [{ finding: 0 }] } });
  });

  test('in a forked child, and to a file that a shell opened', () => {
    const cwd = scratchFolder();
    const traced = trace(['sh', '-c', '"$0" child 2>log; true', program()], { cwd });
    expect(traced).toMatchObject({
      exit: 1,
      findings: staleFinding,
      stderr: expect.not.stringContaining('ERROR'),
    });
    expect(readFileSync(path.join(cwd, 'log'), 'utf8')).toContain('heap-use-after-free');
  });

  test('to a terminal, in colour', () => {
    const cwd = scratchFolder();
    const command = `"${process.execPath}" "${cli}" trace --format json --output report -- "${program()}" stale`;
    const { stdout } = spawnSync('script', ['-qc', command, '/dev/null'], {
      cwd,
      encoding: 'utf8',
    });
    expect(stdout).toContain('\x1b[31m');
    expect(JSON.parse(readFileSync(path.join(cwd, 'report'), 'utf8')).findings).toMatchObject(
      staleFinding,
    );
  });

  test("under the user's own options", () => {
    const cwd = scratchFolder();
    const ASAN_OPTIONS = 'log_path=asan:symbolize=0:abort_on_error=1:print_summary=0';
    const traced = trace([program(), 'stale'], { cwd, ...withEnv({ ASAN_OPTIONS }) });
    expect(traced).toMatchObject({
      findings: staleFinding,
      program: { ending: 'was ended by SIGABRT' },
    });
    expect(readdirSync(cwd)).toEqual([expect.stringMatching(/^asan\.\d+$/)]);
  });

  test('when the user preloads the runtime', () => {
    const runtime = execFileSync('gcc', ['-print-file-name=libasan.so'], { encoding: 'utf8' });
    const command = [
      'sh',
      '-c',
      'LD_PRELOAD="$1:$LD_PRELOAD" "$0" stale',
      program(),
      runtime.trim(),
    ];
    expect(trace(command).findings).toMatchObject(staleFinding);
  });

  test('from a runtime that is linked in; and if that is stripped, the trace says so', () => {
    expect(trace([build('-static-libasan'), 'stale']).findings).toMatchObject(staleFinding);
    const { notes } = trace([build('-static-libasan', '-s'), 'stale']).program;
    expect(notes.join()).toContain('sanitizer whose reports Opvet cannot read');
  });
});
