import path from 'node:path';
import type { Rule } from './rule';

export const unusedRuntime: Rule = {
  id: 'unused-runtime',
  summary: 'The runtime is linked, and no Env is ever made.',
  run({ incident }) {
    if (incident.kind !== 'unused-runtime') return [];
    const message = `${path.basename(incident.program)} links ${path.basename(incident.library)} and never created an Env. Leak checkers report what the runtime allocates once at load, which is not a leak. To avoid that cost, load it with dlopen when it is needed.`;
    return [
      {
        about: 'no-env',
        severity: 'info',
        message,
        location: { path: incident.program },
        related: [],
      },
    ];
  },
};
