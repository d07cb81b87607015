import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll } from 'vitest';
import { compileShared } from '../../scripts/compile.mjs';
import { diagnose } from '../../src/engine/diagnose/diagnose';
import { loadLibrary } from '../../src/engine/load/load-library';
import { planLoad } from '../../src/engine/load/load-plan';
import { readEvidence } from '../../src/engine/load/read-library';
import { ProbePool } from '../../src/engine/probe/pool';
import { runKernels } from '../../src/engine/run/run-kernels';
import { tensorOf } from '../../src/tensors/spec';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const pool = new ProbePool();
afterAll(() => pool.dispose());

export const rounds = Number(process.env.OPVET_RUNS ?? 1);

/** Each runtime, and the release whose headers its plugins are built with. */
export const runtimes = [
  { name: '1.16', runtime: oldRelease.library, release: oldRelease, needs: oldRelease.needs },
  { name: '1.24', runtime: newRelease.library, release: newRelease, needs: newRelease.needs },
  {
    name: '1.30',
    runtime: npmRuntime,
    release: newRelease,
    needs: { ...newRelease.needs, 'onnxruntime-node': npmRuntime },
  },
];

export const fixture = (name) => path.join(__dirname, 'fixtures', name);

const built = new Map();

export function build(name, release, flags = []) {
  const key = JSON.stringify([name, release.version, flags]);
  const output = () => path.join(scratchFolder(), 'libkernels.so');
  if (!built.has(key))
    built.set(
      key,
      compileShared(fixture(name), output(), [
        '-g',
        '-pthread',
        '-w',
        ...release.include,
        ...flags,
      ]),
    );
  return built.get(key);
}

/** The line of a fixture that ends with this comment. */
export function markedLine(file, mark) {
  const lines = readFileSync(fixture(file), 'utf8').split('\n');
  return lines.findIndex((line) => line.endsWith(`// ${mark}`)) + 1;
}

export const tensor = (spec, type = 'float') =>
  tensorOf(spec, { folder: '.', types: [type], seed: 1 });

/** Lists a library. Gives a function that makes a request of one of its operators, and one that runs requests. */
export async function open(library, settings) {
  const diagnosed = await diagnose(await readEvidence(await library, { byName: true }), settings);
  const load = {
    ...planLoad(diagnosed, settings),
    pool,
    node: process.execPath,
    library: diagnosed.evidence.library,
    settings,
  };
  const listed = { ...diagnosed.evidence, ...(await loadLibrary(load)) };
  return {
    request(name, { inputs = [tensor('3x5')], attributes = [], overload = 0, ...rest } = {}) {
      const operator = listed.library.operators.filter((each) => each.name === name)[overload];
      const subject = { operator, attributes, outputCount: operator.outputs.length };
      return {
        subject,
        inputs,
        isGuessed: false,
        repeat: { command: `opvet run --op ${name}` },
        ...rest,
      };
    },
    run: (requests, changes = {}) =>
      runKernels({ ...load, job: { ...load.job, ...changes } }, listed, requests),
  };
}

/** A result's findings, short enough to compare. */
export const brief = ({ findings }) =>
  findings.map(
    ({ severity, rule, location }) => `${severity} ${rule} ${location.line ?? 'no line'}`,
  );
