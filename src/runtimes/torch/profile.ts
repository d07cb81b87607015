import type { Profile } from '../profile';

/** A PyTorch library has no entry point. Its constructors register through these imports. */
const registrar = /^(_ZN5torch7Library|(aoti_)?torch_library_)|@Library@torch@@/;

export const torch: Profile = {
  kind: 'torch',
  name: 'PyTorch',
  exports: registrar,
  // libtorch's own parts import some of these and define others.
  recognises: ({ imports, exports }) =>
    imports.some(({ name }) => registrar.test(name)) &&
    !exports.some((name) => name.startsWith('aoti_')),
  isHostLibrary: (soname) => /^(lib)?(torch|c10)/.test(soname),
  // Python and PyTorch supply too much to tell the rest apart.
  hostSymbols: /^/,
  refusal: () => 'Opvet does not list PyTorch operators.',
  rules: {
    'entry-point': () => [
      {
        about: 'other-runtime',
        severity: 'error',
        predicate:
          'is a PyTorch operator library. It has no RegisterCustomOps, so ONNX Runtime cannot use it; load it with torch.ops.load_library.',
      },
    ],
  },
};
