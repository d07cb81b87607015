import type { Binary, Import } from '../../data/binary';
import type { Section, UnloadAdvice } from '../../data/library';
import type { Profile } from '../profile';
import { backend } from './abi';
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
      role: 'hook',
      items: named(
        rolesOf(binary)
          .flatMap(hooksOf)
          .filter((hook) => binary.exports.includes(hook)),
      ),
    },
    { title: 'Missing hooks', items: named(missingHooks(binary)) },
    { title: 'Server functions', isFolded: true, items: serverImports(binary).map(describeImport) },
  ];
}

const keptByHost = 'Triton has not closed a backend since April 2022.';

/** Agents, caches and batching strategies are still closed. */
function unload(binary: Binary): UnloadAdvice {
  const verdict = 'after-sessions';
  const order =
    'Every model must be finalised first, and then the plugin itself. Whatever it started in Initialize, such as an ONNX Runtime Env, must have ended by then.';
  return rolesOf(binary).includes(backend)
    ? {
        verdict,
        keptByHost,
        summary: 'Triton keeps it loaded',
        reasons: [keptByHost, `Another host may unload it only after Finalize. ${order}`],
      }
    : { verdict, summary: 'Unload only after Finalize', reasons: [order] };
}

export const triton: Profile = {
  kind: 'triton',
  name: 'Triton',
  // The server is always a stand-in.
  hostName: 'ONNX Runtime',
  exports: anyHook,
  recognises: (binary) => rolesOf(binary).length > 0,
  describe: (binary) => ({
    name: `Triton ${rolesOf(binary)[0]?.name ?? ''}`,
    sections: sections(binary),
  }),
  recognisedBy: 'a Triton hook',
  isHostLibrary: isServerName,
  hostSymbols: serverFunction,
  unload,
  host: tritonHost,
  comparer: async () => (await import('./comparer')).tritonComparer,
  rules: tritonRules,
};
