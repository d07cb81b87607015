import type { Binary } from '../data/binary';
import type { LibraryKind } from '../data/library';
import { mxnet } from './mxnet/profile';
import { ortCustomOps } from './onnxruntime/profile';
import { ortProvider } from './onnxruntime/provider';
import type { Profile } from './profile';
import { torch } from './torch';
import { triton } from './triton/profile';

/** A file that fits several is taken for the first. */
const profiles = [ortProvider, ortCustomOps, mxnet, triton, torch];

/** Also keeps what may be an entry point under another name or linkage, or tell what else the file is. */
const tellingExport = new RegExp(
  [
    ...profiles.map(({ exports }) => exports.source),
    '[Rr]egister\\w*[Oo]ps?|^PyInit_|^OrtGetApiBase$',
  ].join('|'),
);

export function isTellingExport(name: string): boolean {
  return tellingExport.test(name);
}

export interface Request {
  /** The user named this file, rather than a folder that holds it. */
  byName: boolean;
  /** The function that the user says registers ONNX Runtime operators. */
  entry?: string;
}

export function identify(binary: Binary, { byName, entry }: Request): Profile | undefined {
  if (binary.type !== 'shared-library') return undefined;
  if (entry !== undefined && binary.exports.includes(entry)) return ortCustomOps;
  return (
    profiles.find((profile) => profile.recognises(binary)) ??
    profiles.find((profile) => byName && profile.admits?.(binary))
  );
}

export function profileOf(kind: LibraryKind): Profile | undefined {
  return profiles.find((profile) => profile.kind === kind);
}

/** Why a file is read and not loaded. */
export function refusalOf(profile: Profile | undefined, binary: Binary): string | undefined {
  const own = profile?.refusal?.(binary);
  if (own !== undefined || binary.format !== 'mach-o' || !profile?.loading?.standIns) return own;
  const wanted = binary.imports.find(({ name }) => profile.hostSymbols?.test(name));
  return (
    wanted &&
    `It imports ${wanted.name} from its host, for which Opvet has no stand-in on macOS, so it is read and not loaded.`
  );
}

export function pythonModuleOf({ exports }: Binary): string | undefined {
  return exports.find((name) => name.startsWith('PyInit_'))?.slice('PyInit_'.length);
}

/** A sanitizer's runtime is in the executable, and so is Python's. */
export function isSuppliedByHost(kind: LibraryKind, binary: Binary, symbol: string): boolean {
  if (/^__((a|hwa|t|m|ub|l)san|sanitizer)_/.test(symbol)) return true;
  if (/^_?Py/.test(symbol) && pythonModuleOf(binary)) return true;
  // A library whose entry point is amiss was meant for some host.
  return profiles.some(
    (profile) =>
      (kind === 'unknown' ? profile !== torch : profile.kind === kind) &&
      profile.hostSymbols?.test(symbol),
  );
}
