// However a job ends, all that it started ends with it, and its temporary files go.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { traceProgram } from '../../src/engine/observe/trace';
import { cli, opvet } from '../support/cli';
import { compileProgram } from '../support/compile';
import { inspect } from '../support/inspect';
import { ortPlugin, ortPrelude } from '../support/plugins';
import { breedAndHang, processesMarked, soon } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const above = '#include <fcntl.h>';
const program = (body) => compileProgram(`${ortPrelude}${above}\nint main(void) { ${body} }`);

const subjects = {
  inspect: (started) => ortPlugin(breedAndHang(started), { above }),
  // It lists well, and hangs only under the observer.
  check: (started) =>
    ortPlugin(`if (getenv("OPVET_JOURNAL")) { ${breedAndHang(started)} } ADD(new_op("A"));`, {
      above,
    }),
  // On a terminal, the program has no group of its own.
  trace: (started) => program(breedAndHang(started, { clearsEnvironment: false })),
};

async function hanging(build) {
  const environment = { MARK: randomUUID(), TMPDIR: scratchFolder() };
  const started = path.join(scratchFolder(), 'started');
  const running = () => processesMarked(environment.MARK);
  return {
    file: await build(started),
    environment,
    async hung() {
      await soon(() => existsSync(started)).toBe(true);
      expect(running().length).toBeGreaterThanOrEqual(3);
    },
    gone: () => soon(() => [running(), readdirSync(environment.TMPDIR)]).toEqual([[], []]),
  };
}

describe.each(Object.keys(subjects))('opvet %s', (command) => {
  async function start(seconds) {
    const subject = await hanging(subjects[command]);
    const parent = spawn(process.execPath, [cli, command, '--timeout', seconds, subject.file], {
      env: { ...process.env, ...subject.environment },
      cwd: scratchFolder(),
      stdio: 'ignore',
      detached: true,
    });
    const exited = once(parent, 'exit');
    await subject.hung();
    return { ...subject, parent, exited };
  }

  test.each([
    ['its deadline', '8', () => undefined],
    ['SIGTERM', '600', (parent) => parent.kill('SIGTERM')],
    ['SIGKILL', '600', (parent) => parent.kill('SIGKILL')],
    ['SIGKILL to its group', '600', (parent) => process.kill(-parent.pid, 'SIGKILL')],
  ])('leaves nothing after %s', async (_, seconds, end) => {
    const { parent, exited, gone } = await start(seconds);
    end(parent);
    await exited;
    await gone();
  });

  test('leaves nothing after SIGINT, and ends by that signal unless it has a trace to report', async () => {
    const { parent, exited, gone } = await start('600');
    parent.kill('SIGINT');
    expect(await exited).toEqual(command === 'trace' ? [0, null] : [null, 'SIGINT']);
    await gone();
  });
});

test('a cancelled load leaves nothing, and held up no other', async () => {
  const { file, environment, hung, gone } = await hanging(subjects.inspect);
  const controller = new AbortController();
  const load = inspect(file, { environment, timeoutSeconds: 600 }, controller.signal);
  await hung();
  expect((await inspect(ortPlugin())).library.status).toBe('loaded');
  controller.abort(new Error('cancelled'));
  await expect(load).rejects.toThrow('cancelled');
  await gone();
});

test('a trace that the editor stops leaves nothing', async () => {
  const { file, environment, hung, gone } = await hanging((started) =>
    program(breedAndHang(started)),
  );
  const controller = new AbortController();
  const request = { command: [file], environment, stop: controller.signal, connect() {} };
  const trace = traceProgram(request);
  await hung();
  controller.abort();
  expect((await trace).ending).toBe('was ended by SIGKILL');
  await gone();
});

test('a daemon ends with the load that started it, but outlives a program that ends by itself', async () => {
  const daemon = 'if (!fork()) { daemon(0, 0); sleep(300); _exit(0); } wait(NULL);';
  const env = { ...process.env, MARK: randomUUID() };
  const plugin = await ortPlugin(`${daemon} ADD(new_op("A"));`, { above: '#include <sys/wait.h>' });
  expect(opvet(['inspect', plugin], { env }).status).toBe(0);
  await soon(() => processesMarked(env.MARK)).toEqual([]);

  opvet(['trace', await program(`int wait(int *); ${daemon}`)], { env });
  // Another run gives the first one's clean-up shell time to go wrong.
  opvet(['inspect', plugin]);
  const left = processesMarked(env.MARK);
  for (const id of left) process.kill(Number(id), 'SIGKILL');
  expect(left).toHaveLength(1);
});

test("the next run removes a dead Opvet's folders, and follows no link that is named like one", async () => {
  const [temporary, precious] = [scratchFolder(), scratchFolder({ 'thesis.tex': '' })];
  const dead = opvet(['--version']).pid;
  mkdirSync(path.join(temporary, `opvet-job-${dead}-aaaaaa/made`), { recursive: true });
  const kept = [`opvet-job-${dead}-bbbbbb`, `opvet-job-${process.pid}-cccccc`];
  symlinkSync(precious, path.join(temporary, kept[0]));
  mkdirSync(path.join(temporary, kept[1]));

  opvet(['inspect', await ortPlugin()], { env: { ...process.env, TMPDIR: temporary } });
  expect(readdirSync(temporary).sort()).toEqual(kept.sort());
  expect(readdirSync(precious)).toEqual(['thesis.tex']);
});
