// Listing torchvision's operators, against Python merely loading them.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { installTool } from '../tools.mjs';
import { cli, execute, medianTimes, ratio } from './measure.mjs';
import { peakOfFamily } from './peak.mjs';

export default async function run() {
  const prefix = installTool('pytorch-2.13.0');
  if (!prefix) return [{ name: 'against Python', skipped: 'needs micromamba' }];
  const python = readdirSync(path.join(prefix, 'lib')).find((name) => /^python3\.\d\d$/.test(name));
  const library = path.join(prefix, 'lib', python, 'site-packages/torchvision/_C.so');
  const script = `import torch; torch.ops.load_library(${JSON.stringify(library)})`;
  const commands = [
    [process.execPath, [cli, 'inspect', library]],
    [path.join(prefix, 'bin/python'), ['-c', script]],
  ];
  const [ours, theirs] = await medianTimes(
    commands.map((command) => () => execute(...command)),
    { rounds: 5 },
  );
  const [ourPeak, theirPeak] = [
    await peakOfFamily(...commands[0]),
    await peakOfFamily(...commands[1]),
  ];
  return [
    ratio('opvet inspect, to Python', ours, theirs, 0.35),
    {
      name: 'peak memory, to Python',
      value: ourPeak / theirPeak,
      unit: '×',
      limit: 1,
      detail: `${ourPeak.toFixed(0)} MB to ${theirPeak.toFixed(0)} MB`,
    },
  ];
}
