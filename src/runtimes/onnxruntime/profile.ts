import type { Binary, Import } from '../../data/binary';
import type { StandIn } from '../../data/probe';
import type { Profile } from '../profile';

export const defaultEntry = 'RegisterCustomOps';

/** The runtime's one way in. Every other function is reached through the table that it leads to. */
export const apiBaseFunction = 'OrtGetApiBase';

export function isRuntimeName(soname: string): boolean {
  return /(^|\/)(lib)?onnxruntime(-[0-9a-f]+)?(\.so[.\d]*|[.\d]*\.dylib|\.dll)$/i.test(soname);
}

/** The entry point as it is exported when `extern "C"` was left out, in a namespace or not. */
export function mangledEntry({ exports }: Binary, entry = defaultEntry): string | undefined {
  return exports.find(
    (name) =>
      name.startsWith(`?${entry}@`) ||
      (name.startsWith('_Z') &&
        name.includes(`${entry.length}${entry}`) &&
        /17OrtSessionOptions|^_Z\d/.test(name)),
  );
}

/** Whether a name in an ELF symbol table is the entry point, with C or C++ linkage. */
export function isEntrySymbol(name: string, entry = defaultEntry): boolean {
  return name === entry || name.includes(`${entry.length}${entry}P`);
}

/** onnxruntime.dll numbers its exports by the alphabet, and Microsoft's linker imports them by number. */
function exportFor({ name, version }: Import): StandIn['symbols'][number] {
  if (!name.startsWith('#')) return { name, version };
  const ordinal = Number(name.slice(1));
  return { name: ordinal === 1 ? apiBaseFunction : name, ordinal };
}

export function runtimeStandIns(users: Binary[]): StandIn[] {
  const sonames = new Set(users.flatMap(({ needed }) => needed.filter(isRuntimeName)));
  const linked = [...sonames].map((soname) => ({
    soname,
    symbols: users
      .flatMap(({ imports }) => imports)
      .filter(({ name, library }) => (library ? library === soname : /^Ort[A-Z]/.test(name)))
      .map(exportFor),
  }));
  // This one catches an import with no dependency behind it.
  return [{ soname: 'opvet-onnxruntime', symbols: [{ name: apiBaseFunction }] }, ...linked];
}

export const ortCustomOps: Profile = {
  kind: 'ort-custom-ops',
  name: 'ONNX Runtime',
  exports: /^RegisterCustomOps$/,
  recognises: ({ exports }) => exports.includes(defaultEntry),
  unload: {
    verdict: 'after-sessions',
    summary: 'Unload only after its sessions end',
    reasons: [
      'ONNX Runtime keeps pointers into this library, so every session made from it must be released first, and its session options not used again. RegisterCustomOpsLibrary_V2 closes it at the right time.',
    ],
  },
  loading: { entry: defaultEntry, standIns: runtimeStandIns, runtime: 'imitated' },
  isHostLibrary: isRuntimeName,
  hostSymbols: /^Ort(GetApiBase|SessionOptionsAppend\w+)$/,
  checks: {
    'load-unload': { observer: true },
    'register-twice': {},
    'worker-thread': { runtime: true, observer: true },
    'process-exit': { runtime: true, observer: true },
    memory: { runtime: true },
  },
};
