// Which profile a file has.
import type { Binary } from '../data/binary';
import type { LibraryKind } from '../data/library';
import type { LibraryEvidence } from '../data/library-evidence';
import { profiles } from '.';
import type { Profile, RenamableEntry } from './profile';

/** Also keeps what may be an entry point under another name or linkage, or tell what else the file is. */
const tellingExport = new RegExp(
  [...profiles.map(({ exports }) => exports.source), '[Rr]egister\\w*[Oo]ps?|^PyInit_'].join('|'),
);

export function isTellingExport(name: string): boolean {
  return tellingExport.test(name);
}

type DefaultProfile = Profile & { renamableEntry: RenamableEntry };

function findDefault(): DefaultProfile {
  const found = profiles.find((each): each is DefaultProfile => each.renamableEntry !== undefined);
  if (!found) throw new Error('No profile has an entry point that the user may name.');
  return found;
}

/** The kind whose entry point the user may name. A library of no known kind may be meant as one. */
export const defaultProfile = findDefault();

export interface IdentifyOptions {
  /** The user named this file, rather than a folder that holds it. */
  byName: boolean;
  /** The function that the user says registers its operators. */
  entry?: string;
}

export function identify(binary: Binary, { byName, entry }: IdentifyOptions): Profile | undefined {
  if (binary.type !== 'shared-library') return undefined;
  if (entry !== undefined && binary.exports.includes(entry)) return defaultProfile;
  return (
    profiles.find((profile) => profile.recognises(binary)) ??
    profiles.find((profile) => byName && profile.admits?.(binary))
  );
}

export function profileOf(kind: LibraryKind): Profile | undefined {
  return profiles.find((profile) => profile.kind === kind);
}

/** Whether the user named an entry point for this library, and it has none of that name. */
export function lacksNamedEntry({ library, file, entry }: LibraryEvidence): boolean {
  const isRenamable = profileOf(library.kind)?.renamableEntry !== undefined;
  return isRenamable && entry !== undefined && !file.binary?.exports.includes(entry);
}

/** Why a file is read and not loaded. */
export function refusalOf(profile: Profile | undefined, binary: Binary): string | undefined {
  const own = profile?.refusal?.(binary);
  if (own !== undefined || binary.format !== 'mach-o' || !profile?.host?.standIns) return own;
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
  const own = profileOf(kind);
  // A library whose entry point is wrong was meant for some host that has entry points.
  const candidates = own ? [own] : profiles.filter(({ recognisedBy }) => recognisedBy);
  return candidates.some(({ hostSymbols }) => hostSymbols?.test(symbol));
}

/** Whether a kind of plugin supplies the operators of models. */
export function servesModels(kind: LibraryKind = ''): boolean {
  return profileOf(kind)?.surveyModel !== undefined;
}
