import type { Binary, Import } from '../../data/binary';
import type { Section } from '../../data/library';
import type { StandIn } from '../../data/probe';
import type { Profile } from '../profile';
import { backend, roles } from './abi';
import type { Role } from './abi';
import { meantBy } from './misspelling';

const serverFunction = /^TRITON[A-Z]+_/;
const isServerName = (soname: string) => /(^|\/)(lib)?tritonserver\./.test(soname);
const hooksOf = ({ prefix, required, optional }: Role) =>
  [...required, ...optional].map((hook) => prefix + hook);

/** A hook's name, or its mangled form when `extern "C"` was left out. */
const anyHook = new RegExp(
  roles
    .flatMap(hooksOf)
    .map((hook) => `^(${hook}$|_Z.*${hook.length}${hook})`)
    .join('|'),
);

function isMangled({ exports }: Binary, hook: string): boolean {
  return !exports.includes(hook) && exports.some((name) => name.includes(`${hook.length}${hook}`));
}

function rolesOf(binary: Binary): Role[] {
  return roles.filter((role) =>
    hooksOf(role).some((hook) => binary.exports.includes(hook) || isMangled(binary, hook)),
  );
}

function missingHooks(binary: Binary): string[] {
  return rolesOf(binary)
    .flatMap(({ prefix, required }) => required.map((hook) => prefix + hook))
    .filter((hook) => !binary.exports.includes(hook));
}

function serverImports({ imports }: Binary) {
  return imports
    .filter(({ name }) => serverFunction.test(name))
    .toSorted((first, second) => (first.name < second.name ? -1 : 1));
}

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

function entryFaults(binary: Binary): string[] {
  const mangled = rolesOf(binary)
    .flatMap(hooksOf)
    .filter((hook) => isMangled(binary, hook));
  const absent = missingHooks(binary).filter((hook) => !mangled.includes(hook));
  return [
    ...(mangled.length > 0
      ? [
          `exports ${mangled.join(', ')} with C++ linkage, where Triton cannot find it. Declare its hooks extern "C".`,
        ]
      : []),
    ...(absent.length > 0
      ? [`lacks ${absent.join(', ')}, which Triton requires. Define and export that.`]
      : []),
  ];
}

function standIns(users: Binary[]): StandIn[] {
  const symbols = users.flatMap(serverImports).map(({ name, version }) => ({ name, version }));
  const sonames = new Set(users.flatMap(({ needed }) => needed.filter(isServerName)));
  return (sonames.size > 0 ? [...sonames] : ['libtritonserver.so']).map((soname) => ({
    soname,
    symbols,
  }));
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
  entryFaults,
  isHostLibrary: isServerName,
  hostSymbols: serverFunction,
  unload: {
    verdict: 'after-sessions',
    summary: 'Unload only after Finalize',
    reasons: [
      'Every model must be finalised first, and then the plugin itself. Whatever it started in Initialize, such as an ONNX Runtime Env, must have ended by then.',
    ],
  },
  loading: { entry: `${backend.prefix}Initialize`, standIns, runtime: 'linked' },
  checks: { 'load-unload': { observer: true }, 'process-exit': { observer: true } },
  checkCaveat: ({ exports }) =>
    exports.includes(`${backend.prefix}Initialize`)
      ? undefined
      : 'It was loaded, and none of its hooks was run.',
};
