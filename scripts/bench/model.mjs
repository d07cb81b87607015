// Checking a model: its weights should cost nothing, and its nodes little.
import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildExamples } from '../examples.mjs';
import { importSource, medianTimes, opvet, peakMegabytes, ratio, workFolder } from './measure.mjs';

async function writeChain(count) {
  const { model, node } = await importSource('../test/model/support/encode.ts');
  const value = (index) => (index === 0 ? 'x' : `/layers.${index}/output`);
  const nodes = Array.from({ length: count }, (_, index) =>
    node(index % 10 ? 'Relu' : 'demo::Twice', [value(index)], [value(index + 1)]),
  );
  const file = path.join(workFolder, `chain-${count}.onnx`);
  writeFileSync(file, model(nodes));
  return file;
}

export default async function run() {
  const { writeHeavyModel } = await importSource('../test/model/support/heavy.ts');
  const { ortOps } = await buildExamples(workFolder);
  const heavy = writeHeavyModel(path.join(workFolder, 'heavy.onnx'), 1.5e9, 'demo::Twice');
  const models = [heavy, await writeChain(1), await writeChain(100_000)];
  const [small, crowd] = [await writeChain(20), path.join(workFolder, 'models')];
  for (let index = 0; index < 100; index++) cpSync(small, path.join(crowd, `${index}.onnx`));
  const [weighty, tiny, long, one, hundred] = await medianTimes(
    [...models, small, crowd].map((file) => () => opvet(['model', file, ortOps])),
    { rounds: 9 },
  );
  const memory = (name, file) => ({
    name,
    value: peakMegabytes(['model', file, ortOps]),
    unit: 'MB',
    limit: 150,
  });
  return [
    ratio('1.5 GB of weights, to one node', weighty, tiny, 2),
    memory('memory with 1.5 GB of weights', heavy),
    ratio('100 small models, to one', hundred, one, 3),
    { name: '100,000 nodes', value: long, unit: 'ms' },
    memory('memory with 100,000 nodes', models[2]),
  ];
}
