import type { Binary, Import } from '../../data/binary';
import type { StandIn } from '../../data/probe';
import { apiBaseFunction, isRuntimeName } from './names';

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
