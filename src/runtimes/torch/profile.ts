import type { Binary } from '../../data/binary';
import type { Profile } from '../profile';
import { torchHost } from './host';
import { hostSymbols, isHostLibrary, isTorchLibrary, registersOperators } from './names';
import { describeOperator } from './operator';
import { needsGpuBuild, needsRealPart, otherBuild } from './rules/fit';
import { listingFaults } from './rules/listing';
import { refusals } from './rules/refusals';

const isPartOfTorch = ({ soname = '', exports }: Binary) =>
  isTorchLibrary(soname) || exports.some((name) => name.startsWith('aoti_'));

/** A PyTorch library has no entry point. Its static constructors register, and it may have none. */
export const torch: Profile = {
  kind: 'torch',
  name: 'PyTorch',
  hostName: 'PyTorch',
  exports: /^aoti_torch_library_init_def$/,
  recognises: (binary) =>
    (registersOperators(binary) || binary.needed.some((name) => /^(lib)?c10\./.test(name))) &&
    !isPartOfTorch(binary),
  isRuntimeItself: isPartOfTorch,
  hostSetting: 'torch',
  isHostLibrary,
  hostSymbols,
  hostCode: {
    fileNames: /^lib(torch|c10)\w*\.so/,
    headers: /\/include\/(ATen|c10|torch)\//,
    functions: /^(c10|at|torch)::/,
  },
  unload: {
    verdict: 'never',
    summary: 'Never unload; restart to pick up a rebuild',
    reasons: [
      'PyTorch has no call to unload a library, so restart the process to pick up a rebuild.',
      'After a dlclose, torch.ops still holds its operators: a call then crashes, or runs another operator. Custom classes stay registered, and crash at exit.',
    ],
  },
  describeOperator,
  registeringCode: { operator: /\b(def|impl|op)\s*\(\s*(TORCH_SELECTIVE_\w+\s*\(\s*)?$/ },
  refusal: ({ format }) =>
    format === 'elf'
      ? undefined
      : 'Opvet loads PyTorch libraries only on Linux, so this file is read and not loaded.',
  host: torchHost,
  comparer: async () => (await import('./compare/comparer')).torchComparer,
  rules: {
    'abi-mismatch': otherBuild,
    'missing-dependency': (evidence) => [...needsGpuBuild(evidence), ...needsRealPart(evidence)],
    'invalid-registration': (evidence) => [...refusals(evidence), ...listingFaults(evidence)],
  },
};
