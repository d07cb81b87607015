import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, opvet } from '../support/cli';
import { inspect, names } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { processesMarked } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const patiently = { timeout: 30_000 };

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

test('loading works without a temporary folder', async () => {
  expect(
    opvet(['inspect', await ortPlugin()], { env: { ...process.env, TMPDIR: '/proc/none' } }).status,
  ).toBe(0);
});

describe('a library that forks, and hangs deaf to signals', () => {
  async function hanging() {
    const mark = randomUUID();
    const started = path.join(scratchFolder(), 'started');
    const plugin = await ortPlugin(
      `signal(SIGTERM, SIG_IGN); fork(); puts("waiting"); fclose(fopen("${started}", "w")); for (;;) pause();`,
    );
    return {
      plugin,
      environment: { MARK: mark },
      hung: () => expect.poll(() => existsSync(started), patiently).toBe(true),
      gone: () => expect.poll(() => processesMarked(mark), patiently).toEqual([]),
    };
  }

  test('is ended at the deadline, and holds up no other', async () => {
    const { plugin, environment, gone } = await hanging();
    const [slow, good] = await Promise.all([
      inspect(plugin, { environment, timeoutSeconds: 5 }),
      inspect(ortPlugin()),
    ]);
    expect([slow.library.status, good.library.status]).toEqual(['timed-out', 'loaded']);
    expect(slow.findings).toMatchObject([
      {
        rule: 'plugin-crash',
        message: expect.stringContaining('running RegisterCustomOps'),
        output: expect.stringContaining('waiting'),
      },
    ]);
    await gone();
  });

  test('is ended on cancel', async () => {
    const { plugin, environment, hung, gone } = await hanging();
    const controller = new AbortController();
    const load = inspect(plugin, { environment }, controller.signal);
    await hung();
    controller.abort(new Error('cancelled'));
    await expect(load).rejects.toThrow('cancelled');
    await gone();
  });

  test.each(['SIGINT', 'SIGKILL'])('is ended when the CLI gets %s', async (signal) => {
    const { plugin, environment, hung, gone } = await hanging();
    const env = { ...process.env, ...environment, TMPDIR: scratchFolder() };
    const parent = spawn(process.execPath, [cli, 'inspect', plugin, '--timeout', '600'], {
      env,
      stdio: 'ignore',
    });
    await hung();
    parent.kill(signal);
    await gone();
    await expect.poll(() => parent.signalCode).toBe(signal);

    // What a killed run could not remove, the next one does.
    if (signal === 'SIGKILL') opvet(['inspect', await ortPlugin()], { env });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });
});
