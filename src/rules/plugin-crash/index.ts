import type { Rule } from '../rule';
import { inKernel } from './in-kernel';
import { inLoad } from './in-load';
import { inRun } from './in-run';

export const pluginCrash: Rule = {
  id: 'plugin-crash',
  summary: 'The library crashes, hangs or ends the process.',
  run: inRun,
  kernel: inKernel,
  library: inLoad,
};
