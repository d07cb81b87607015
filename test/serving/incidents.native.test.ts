import { expect, test } from 'vitest';
import { incidents } from '../../scripts/incidents.mjs';
import { opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

async function reproduce(name, flags) {
  const args = await incidents[name](scratchFolder(), flags);
  return args[0] === 'trace' ? trace(args.slice(2)) : opvetJson(args);
}

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'the four incidents', () => {
  test.each([
    [
      'mxnet-unload',
      'unsafe-unload',
      /closed at mxnet_host.cc:\d+ while the host has its MXNet registrations/,
    ],
    [
      'triton-env',
      'double-env',
      /created twice \(backend.c:\d+ and backend.c:\d+\) and released once/,
    ],
    ['provider-context', 'thread-context', /made at provider.cc:\d+, outlives its owner/],
    ['unused-runtime', 'unused-runtime', /never created an Env/],
  ])('%s is %s when faulty, and nothing when fixed', async (name, rule, words) => {
    expect((await reproduce(name, ['-DFAULTY'])).findings).toMatchObject([
      { rule, message: expect.stringMatching(words) },
    ]);
    expect(await reproduce(name, [])).toMatchObject({ exit: 0, findings: [] });
  });
});
