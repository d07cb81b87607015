import type { Profile } from './profile';

const hooks = /^TRITON(BACKEND_ModelInstanceExecute|REPOAGENT_ModelAction|CACHE_CacheLookup)$/;

export const triton: Profile = {
  kind: 'triton',
  name: 'Triton',
  exports: hooks,
  recognises: ({ exports }) => exports.some((name) => hooks.test(name)),
  isHostLibrary: (soname) => /^(lib)?tritonserver\./.test(soname),
  hostSymbols: /^TRITON[A-Z]+_/,
  loading: { refusal: 'Opvet does not load Triton plugins.' },
};
