// What a sanitizer reports while a plugin is loaded, registered and unloaded.
import { expect, test } from 'vitest';
import { findProgram } from '../../src/binary/programs';
import { opvetJson } from '../support/cli';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { mxnetPlugin, ortSource } from '../support/plugins';
import { oldRelease } from '../support/runtimes';
import { clangRuntime, compileWith, lineWith, needsClang } from './fixtures';

const check = (plugin, options = {}) =>
  opvetJson(['check', plugin, '--runtime', oldRelease.library, '--timeout', '120'], options);

const faults = {
  address: 'char *volatile bytes = malloc(1); bytes[1] = 0;',
  undefined: 'volatile int largest = 2147483647; largest += 1;',
};
const once = 'static Named op; ADD(fill(&op, "Only"));';
const steps = {
  'load-time constructors': (fault) =>
    ortSource(once, { above: `__attribute__((constructor)) static void start(void) { ${fault} }` }),
  'running RegisterCustomOps': (fault) => ortSource(`${fault} ${once}`),
};
const shared = ['-shared', '-fPIC'];

for (const [title, compiler, flags, needs] of [
  ['gcc', 'gcc', [], { gcc: findProgram('gcc') }],
  ['clang', 'clang', [], needsClang],
  [
    'clang, with its runtime',
    'clang',
    ['-shared-libsan', `-Wl,-rpath,${clangRuntime}`],
    needsClang,
  ],
]) {
  describeWith(needs, `inspect, built by ${title}`, () => {
    const cases = Object.keys(faults).flatMap((tool) =>
      Object.keys(steps).map((step) => [tool, step]),
    );
    test.each(cases)('-fsanitize=%s, while %s', async (tool, step) => {
      const source = steps[step](faults[tool]);
      const plugin = compileWith(compiler, source, [...shared, `-fsanitize=${tool}`, ...flags]);
      const { findings, library } = await inspect(plugin);
      expect(findings).toMatchObject([
        {
          rule: 'plugin-crash',
          severity: 'error',
          message: expect.stringContaining(step),
          location: { line: lineWith(source, faults[tool]) },
        },
      ]);
      // It goes on after undefined behavior.
      expect(library.operators).toHaveLength(tool === 'undefined' ? 1 : 0);
      expect(library.output).not.toContain('\x1e');
    });
  });
}

describeWith(oldRelease.needs, 'check', () => {
  test.each(Object.keys(faults))(
    "-fsanitize=%s while unloading, after much output and under the user's log_path",
    (tool) => {
      const above = `__attribute__((destructor)) static void stop(void) {
        ${faults[tool]}
        for (int line = 0; line < 2000; line++) fputs("some noise\\n", stderr); }`;
      const source = ortSource('', { above });
      const plugin = compileWith('gcc', source, [...shared, `-fsanitize=${tool}`]);
      const env = { ...process.env, ASAN_OPTIONS: 'log_path=log', UBSAN_OPTIONS: 'log_path=log' };
      const { findings, checks } = check(plugin, { env });
      expect(findings.filter(({ rule }) => rule === 'plugin-crash')).toMatchObject([
        { severity: 'error', location: { line: lineWith(source, faults[tool]) } },
      ]);
      expect(checks[0]).toMatchObject({
        status: 'failed',
        reason: expect.stringContaining('being unloaded'),
      });
    },
  );
});

test("inspect: each report on MXNet's operators is kept, though each ends a child", async () => {
  const parser = (name) => `static bool ${name}(const Attributes &, int *inputs, int *) {
    char *volatile bytes = (char *)malloc(1); return *inputs = bytes[1]; }`;
  const plugin = await mxnetPlugin('add("a", first); add("b", second);', {
    above: `${parser('first')}\n${parser('second')}`,
    flags: ['-fsanitize=address'],
  });
  const { findings, library } = await inspect(plugin);
  expect(library.status).toBe('loaded');
  const hint = { severity: 'info', message: expect.stringContaining('heap-buffer-overflow') };
  expect(findings).toMatchObject([hint, hint]);
});
