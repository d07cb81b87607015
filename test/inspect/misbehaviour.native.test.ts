import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { opvet } from '../support/cli';
import { inspect, names } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

const faults = [
  ['crashes', '*(volatile int *)0 = 1;', 'crashed', 'crashed with SIGSEGV'],
  [
    'throws',
    'throw std::runtime_error("no device");',
    'crashed',
    'threw std::runtime_error ("no device")',
  ],
  ['exits with 3', 'exit(3);', 'failed', 'exit status 3'],
  ['exits with 0', 'exit(0);', 'failed', 'exit status 0'],
  [
    'floods its output',
    'for (;;) printf("last words %01000d\\n", 0);',
    'failed',
    'printed more than 16 MiB',
  ],
];

describe.each([
  ['running RegisterCustomOps', (fault) => [fault, '']],
  [
    'running its load-time constructors',
    (fault) => ['', `__attribute__((constructor)) static void start() { ${fault} }`],
  ],
])('while %s', (step, place) => {
  test.each(faults)(
    'a library that %s fails with the step and its output',
    async (_, fault, status, words) => {
      const [body, above] = place(`puts("last words"); ${fault}`);
      const { library, findings } = await inspect(
        ortPlugin(body, { language: 'cc', above: `#include <stdexcept>\n${above}` }),
      );
      expect(library.status).toBe(status);
      expect(findings).toMatchObject([
        { rule: 'plugin-crash', severity: 'error', output: expect.stringContaining('last words') },
      ]);
      expect(findings[0].message).toContain(words);
      expect(findings[0].message).toContain(step);
    },
  );
});

test('what was listed before a crash is kept', async () => {
  const body =
    'ADD(new_op("Good")); OrtCustomOp *bad = new_op("Bad"); bad->GetInputType = (void *)8; ADD(bad);';
  const { library, findings } = await inspect(ortPlugin(body));
  expect([library.status, names(library.operators)]).toEqual(['crashed', ['Good']]);
  expect(findings[0].message).toContain('describing the operator Bad');
});

test.each([
  ['count', 'op->GetInputTypeCount = huge;', 'the limit is 4096'],
  ['name', 'op = new_op(memset(calloc(1, 1 << 20), 65, 1 << 19));', 'longer than the limit'],
  ['NULL name', 'op = new_op(NULL);', 'name is NULL'],
  ['endless registration', 'for (;;) ADD(op);', 'more than the limit'],
])('an absurd %s meets a limit', async (_, change, words) => {
  const above = 'static size_t huge(const OrtCustomOp *op) { return -1; }';
  const { library, findings } = await inspect(
    ortPlugin(`OrtCustomOp *op = new_op("Odd"); ${change} ADD(op);`, { above }),
  );
  expect(library.status).toBe('failed');
  expect(findings).toMatchObject([
    { rule: 'invalid-registration', message: expect.stringContaining(words) },
  ]);
});

test('chatter, reading input and writing to the journal do not spoil a listing', async () => {
  const body =
    'puts("{not: json"); getchar(); write(3, "{\\"type\\":\\"junk", 13); ADD(new_op("Calm"));';
  const { library, findings } = await inspect(ortPlugin(body));
  expect([names(library.operators), library.output, findings]).toEqual([
    ['Calm'],
    '{not: json',
    [],
  ]);
});

test('files that a library writes stay out of the project and do not last', async () => {
  const [project, temporary] = [scratchFolder(), scratchFolder()];
  const plugin = await ortPlugin('fclose(fopen("litter.log", "w")); abort();');
  expect(
    opvet(['inspect', plugin], { cwd: project, env: { ...process.env, TMPDIR: temporary } }).status,
  ).toBe(1);
  expect([readdirSync(project), readdirSync(temporary)]).toEqual([[], []]);
});

test('a library that hangs is ended at the deadline, with the step and its output', async () => {
  const plugin = ortPlugin('signal(SIGTERM, SIG_IGN); puts("waiting"); for (;;) pause();');
  const { library, findings } = await inspect(plugin, { timeoutSeconds: 5 });
  expect(library.status).toBe('timed-out');
  expect(findings).toMatchObject([
    {
      rule: 'plugin-crash',
      message: expect.stringContaining('running RegisterCustomOps'),
      output: expect.stringContaining('waiting'),
    },
  ]);
});
