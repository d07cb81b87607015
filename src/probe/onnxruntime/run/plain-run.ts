// The first run on a set of inputs, as an application would do it. It gives the outputs and the time.
import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { OutputLayout } from '../../../data/kernel';
import { byteCount } from '../../../tensors/elements';
import { record } from '../../journal';
import type { Bench } from './bench';
import type { Layouts, Run } from './run';
import type { Session } from './session';
import { saveMemory } from './sources';

const timing = {
  mostRuns: 100,
  fewestRuns: 3,
  workMicroseconds: 40_000,
  mostMilliseconds: 1000,
  slowMicroseconds: 1e6,
};
const runsForShapes = 32;

function save(bench: Bench, run: Run, { layout }: OutputLayout, index: number): string | undefined {
  const { values } = bench.shop;
  const value = run.results[index];
  if (!layout || !value) return undefined;
  const file = bench.file(`output-${index}`);
  if (layout.type === 'string')
    writeFileSync(file, JSON.stringify(values.stringsOf(value, layout.shape)));
  else saveMemory(file, values.dataOf(value), byteCount(layout.type, layout.shape));
  return file;
}

function checkShape(bench: Bench, output: number, inferred: number[], actual: number[]): void {
  if (inferred.length === 0 && actual.length > 0)
    bench.gap('Its shape inference gave a scalar or no shape, so that was not compared.');
  else if (
    inferred.length !== actual.length ||
    inferred.some((size, axis) => size >= 0 && size !== actual[axis])
  )
    bench.see({ kind: 'misshapen', output, inferred });
}

/** Journals the outputs of a run that is done, and what is wrong with them at first sight. */
export function reportOutputs(bench: Bench, session: Session, run: Run): Layouts {
  const { node, setting, shop } = bench;
  const layouts = run.layouts();
  const outputs = session.outputNames.map((name, index) => ({ name, layout: layouts[index] }));
  record({
    type: 'run-outputs',
    outputs: outputs.map((output, index) => ({
      ...output,
      file: setting.resized ? undefined : save(bench, run, output, index),
    })),
  });

  for (const [output, { name, layout }] of outputs.entries()) {
    const inferred = session.inferred(output);
    const need = node?.outputs[output]?.need;
    if (layout) {
      if (inferred && node?.infersShapes) checkShape(bench, output, inferred.shape, layout.shape);
    } else if (!inferred || shop.values.layoutOf(run.results[output] ?? 0n))
      bench.gap(
        `Opvet cannot read ${node ? `output ${output}` : `the output ${name}`}, which is no tensor of a type that it knows.`,
      );
    else if (need !== 'optional')
      bench.see({ kind: 'unmade', output, mayBeOptional: need === 'unclear' });
  }
  return layouts;
}

/**
 * Gives the median time of warm runs, and the outputs that kept their shape in all of them. A slow
 * kernel is not run again, since its first time is near enough.
 */
export function runWarm(bench: Bench, session: Session, run: Run, first: number) {
  let steady = run.layouts();
  if (first > timing.slowMicroseconds) return { microseconds: first, steady };
  bench.begin('run');
  const times: number[] = [];
  const end = performance.now() + timing.mostMilliseconds;
  // The fastest run stands for the work done, so that a busy machine does not leave only a few.
  const wantsMore = () =>
    times.length < timing.mostRuns &&
    times.length * Math.min(...times) < timing.workMicroseconds &&
    performance.now() < end;
  while (times.length < timing.fewestRuns || wantsMore()) {
    times.push(run.perform(session));
    if (times.length > runsForShapes) continue;
    const layouts = run.layouts();
    steady = steady.map((layout, index) =>
      isDeepStrictEqual(layout, layouts[index]) ? layout : undefined,
    );
  }
  times.sort((shorter, longer) => shorter - longer);
  return { microseconds: times[times.length >> 1] ?? first, steady };
}
