import type { Binary, Import } from '../../data/binary';
import type { Section } from '../../data/library';
import type { Profile } from '../profile';
import {
  anyHook,
  hooksOf,
  isServerName,
  missingHooks,
  rolesOf,
  serverFunction,
  serverImports,
} from './hooks';
import { tritonHost } from './host';
import { meantBy } from './misspelling';
import { tritonRules } from './rules';

function describeImport({ name }: Import): Section['items'][number] {
  const meant = meantBy(name);
  return meant ? { name, detail: `may be a misspelling of ${meant}` } : { name };
}

function sections(binary: Binary): Section[] {
  const named = (names: string[]) => names.map((name) => ({ name }));
  return [
    {
      title: 'Hooks',
      items: named(
        rolesOf(binary)
          .flatMap(hooksOf)
          .filter((hook) => binary.exports.includes(hook)),
      ),
    },
    { title: 'Missing hooks', items: named(missingHooks(binary)) },
    { title: 'Server functions', items: serverImports(binary).map(describeImport) },
  ];
}

export const triton: Profile = {
  kind: 'triton',
  name: 'Triton',
  exports: anyHook,
  recognises: (binary) => rolesOf(binary).length > 0,
  describe: (binary) => ({
    name: `Triton ${rolesOf(binary)[0]?.name ?? ''}`,
    sections: sections(binary),
  }),
  recognisedBy: 'a Triton hook',
  isHostLibrary: isServerName,
  hostSymbols: serverFunction,
  unload: {
    verdict: 'after-sessions',
    summary: 'Unload only after Finalize',
    reasons: [
      'Every model must be finalised first, and then the plugin itself. Whatever it started in Initialize, such as an ONNX Runtime Env, must have ended by then.',
    ],
  },
  host: tritonHost,
  rules: tritonRules,
};
