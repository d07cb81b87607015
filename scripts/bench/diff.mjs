// Comparing two builds, against listing one.
import { copyFileSync } from 'node:fs';
import { buildExamples } from '../examples.mjs';
import { medianTimes, opvet, ratio, workFolder } from './measure.mjs';
import { library, manyOperators } from './plugins.mjs';

const diff = (old, latest) => () =>
  opvet(['diff', old, latest], { statuses: [0, 1], cwd: workFolder });

/** Each operator takes another type in the new build, which is the most work. */
const pairOf = async (count) =>
  diff(
    await library(`old-${count}`, manyOperators(count)),
    await library(`new-${count}`, manyOperators(count, 'ELEMENT_INT64')),
  );

export default async function run() {
  const { ortOps } = await buildExamples(workFolder);
  copyFileSync(ortOps, `${ortOps}.1`);
  const [both, one] = await medianTimes([
    diff(`${ortOps}.1`, ortOps),
    () => opvet(['inspect', ortOps]),
  ]);
  const [many, few] = await medianTimes([await pairOf(10_000), await pairOf(1000)], { rounds: 5 });
  return [
    ratio('diff, to one inspect', both, one, 1.5),
    ratio('10,000 changed operators, to 1,000', many, few, 12),
  ];
}
