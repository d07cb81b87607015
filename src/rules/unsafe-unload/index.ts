import type { Rule } from '../rule';
import { inRun } from './in-run';
import { inSource } from './in-source';

export const unsafeUnload: Rule = {
  id: 'unsafe-unload',
  summary: 'A library is closed while something still points into it.',
  source: inSource,
  run: inRun,
};
