import type { Profile } from './profile';

const hooks = /^TRITON(BACKEND_ModelInstanceExecute|REPOAGENT_ModelAction|CACHE_CacheLookup)$/;

export const triton: Profile = {
  kind: 'triton',
  name: 'Triton',
  exports: hooks,
  recognises: ({ exports }) => exports.some((name) => hooks.test(name)),
  loading: { refusal: 'Opvet does not load Triton plugins.' },
};
