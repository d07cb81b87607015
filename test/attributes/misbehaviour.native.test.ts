// A kernel that misbehaves as it is created costs only its own attributes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inspect, inspector } from '../support/inspect';
import { scratchFolder } from '../support/scratch';
import { column, kernelLibrary, outlinesOf } from './support/kernels';
import { above, unruly, worse } from './support/unruly';

test.each([{ kernels: unruly }, { kernels: worse }])('gives no finding %#', async ({ kernels }) => {
  const file = kernelLibrary(column(kernels, 0), { above, language: 'cc' });
  const { library, findings } = await inspect(file, { timeoutSeconds: 120 });
  expect(outlinesOf(library)).toEqual(column(kernels, 1));
  expect([library.status, library.output]).toEqual(['loaded', undefined]);
  expect(findings.filter(({ rule }) => rule !== 'stale-reload')).toEqual([]);
});

test("writes nothing to the user's files, even through a name that it was given", async () => {
  const folder = scratchFolder({ a: 'mine', 'log.txt': 'mine' });
  const body = `NEED(get_string("file"));
    const char *names[] = {text, "log.txt", "new.txt"};
    for (int i = 0; i < 3; i++) { FILE *file = fopen(names[i], "w"); if (file) fclose(file); }`;
  const { library } = await inspect(kernelLibrary({ Litters: body }, { folder }));
  expect(outlinesOf(library)).toEqual({ Litters: 'file: string!' });
  expect(readdirSync(folder).sort()).toEqual(['a', 'libplugin.so', 'log.txt']);
  for (const name of ['a', 'log.txt'])
    expect(readFileSync(path.join(folder, name), 'utf8')).toBe('mine');
});

test('what a sanitizer says of made-up values is only a hint', async () => {
  const file = kernelLibrary(
    {
      Shifts: 'NEED(get_int("bits")); integers[0] = 1 << (integer - 1);',
      Indexes: 'NEED(get_int("n")); char *volatile two = malloc(2); two[integer] = 0; free(two);',
    },
    { flags: ['-fsanitize=address,undefined'] },
  );
  const { library, findings } = await inspect(file, { timeoutSeconds: 600 });
  expect(outlinesOf(library)).toEqual({ Shifts: 'bits: int!', Indexes: 'n: int!' });
  expect([library.status, library.output]).toEqual(['loaded', undefined]);
  expect([...new Set(findings.map(({ severity }) => severity))]).toEqual(['info']);
});

test('a slow kernel is created only as often as it takes to tell what is required', async () => {
  const log = path.join(scratchFolder(), 'log');
  const body = `FILE *log = fopen("${log}", "a"); fputc('.', log); fclose(log);
    NEED(get_string("vocabulary")); get_string("language"); sleep(1);`;
  const { library } = await inspect(kernelLibrary({ Slow: body }), { timeoutSeconds: 600 });
  expect(outlinesOf(library)).toEqual({ Slow: 'vocabulary: string!, language: string' });
  expect(readFileSync(log).length).toBeLessThan(10);
});

test('outlives thousands of aborts with no new child for each', async () => {
  const starts = path.join(scratchFolder(), 'starts');
  const more = `FILE *log = fopen("${starts}", "a"); fputc('.', log); fclose(log);
    for (int i = 1; i < 2000; i++) { sprintf(text, "Op%d", i); add(domain, text, make_Op); }`;
  const file = kernelLibrary({ Op: 'if (get_float("a")) abort();' }, { more });
  const { library } = await inspect(file, { timeoutSeconds: 600 });
  expect(Object.values(outlinesOf(library))).toEqual(new Array(2000).fill('a: float!'));
  expect(readFileSync(starts).length).toBeLessThan(40);
});

test('stops when the timeout is spent, however many kernels hang', async () => {
  const more = `for (int i = 1; i < 500; i++) { sprintf(text, "Op%d", i); add(domain, text, make_Op); }`;
  const file = kernelLibrary({ Op: 'for (;;) sleep(1);' }, { more });
  const { library, findings } = await inspect(file, { timeoutSeconds: 8 });
  expect([library.status, library.operators.length, findings]).toEqual(['loaded', 500, []]);
  expect(outlinesOf(library)).toMatchObject({
    Op: 'unknown: creating its kernel does not return in time',
    Op499: expect.stringMatching(/^unknown: the time ran out/),
  });
});

test('tells of the operators before their attributes', async () => {
  const gate = path.join(scratchFolder(), 'gate');
  const body = `while (access("${gate}", F_OK)) usleep(1000); NEED(get_int("a"));`;
  let early;
  const { library } = await inspector.inspect(
    await kernelLibrary({ Waits: body }),
    { timeoutSeconds: 600 },
    undefined,
    (listed) => {
      early = outlinesOf(listed.library);
      writeFileSync(gate, '');
    },
  );
  expect([early, outlinesOf(library)]).toEqual([
    { Waits: 'unknown: undefined' },
    { Waits: 'a: int!' },
  ]);
});
