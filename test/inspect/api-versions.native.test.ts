// What Opvet says of releases, against what those releases do.
import { spawnSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { opvetJson } from '../support/cli';
import { compileProgram } from '../support/compile';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';

const needs = {
  ...oldRelease.needs,
  ...newRelease.needs,
  'onnxruntime-node for Linux': npmRuntime,
};

const built = (asked, declared) =>
  ortPlugin(`api = base->GetApi(${asked});
    OrtCustomOp *op = new_op("New"); op->version = ${declared}; ADD(op);`);

describeWith(needs, 'a newer API', () => {
  test.each([
    [20, 24, oldRelease.library, /API 24;.*GetApi\(20\) returns NULL.*Runtime 1\.24 or later/],
    [24, 20, oldRelease.library, /API 24;.*GetApi returns NULL.*Runtime 1\.24 or later/],
    [16, 24, oldRelease.library, /API 24;.*operators declare.*Runtime 1\.24 or later/],
    [16, 40, newRelease.library, /API 40;.*operators declare.*Runtime 1\.29 or later/],
    [35, 40, npmRuntime, /API 35;.*GetApi returns NULL.*Runtime 1\.35 or later/],
    [16, 40, npmRuntime, undefined],
    [20, 24, newRelease.library, undefined],
  ])('that asks for %i and declares %i, on %s', async (asked, declared, runtime, words) => {
    const { findings } = await inspect(built(asked, declared), { runtime });
    expect(findings.filter(({ rule }) => rule === 'api-version')).toMatchObject(
      words ? [{ message: expect.stringMatching(words) }] : [],
    );
  });
});

describeWith(needs, 'a link to another release', () => {
  let host;
  beforeAll(async () => {
    host = await compileProgram(
      `#include <dlfcn.h>
      int main(int count, char **files) {
        return !dlopen(files[1], RTLD_NOW | RTLD_GLOBAL) ? 2 : !dlopen(files[2], RTLD_NOW);
      }`,
      { flags: ['-ldl'] },
    );
  });

  test.each([
    ['1.16 that it finds, in 1.24', oldRelease, true, newRelease.library, true],
    ['1.16 that it does not find, in 1.24', oldRelease, false, newRelease.library, false],
    ['1.24, in 1.30, which has the same soname', newRelease, true, npmRuntime, false],
    ['1.24, in 1.16', newRelease, true, oldRelease.library, true],
  ])('%s', async (_, linked, isFound, runtime, loads) => {
    const plugin = await ortPlugin('OrtGetApiBase();', {
      flags: [...linked.link, ...(isFound ? linked.rpath : [])],
    });
    // The newest libstdc++ must come first, as in a host that is built with it.
    const LD_PRELOAD = `${newRelease.folder}/libstdc++.so.6`;
    const env = { ...process.env, LD_PRELOAD, ORT_DISABLE_TELEMETRY: '1' };
    expect(spawnSync(host, [runtime, plugin], { env }).status).toBe(loads ? 0 : 1);

    const { checks, findings } = opvetJson(['check', plugin, '--runtime', runtime]);
    expect(checks.find(({ name }) => name === 'process-exit')).toMatchObject(
      loads
        ? { status: 'passed' }
        : { status: 'skipped', reason: expect.stringContaining('cannot load') },
    );
    expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
      { rule: 'abi-mismatch', severity: loads ? 'warning' : 'error' },
    ]);
  });
});
