// Every reason why a library's dependencies and symbols do not resolve, found without running it.
import path from 'node:path';
import { demangle } from '../../binary/demangle';
import type { DependencyTree } from '../../binary/dependency-tree';
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { definesAny, readBinary, readLinkage } from '../../binary/read-binary';
import { searchPathOf } from '../../binary/search-path';
import { unresolved, versionGaps } from '../../binary/unmet-needs';
import type { Binary, Import } from '../../data/binary';
import { unknownKind } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import { flatten } from '../../data/links';
import type { LinkEvidence, UndefinedSymbol } from '../../data/links';
import type { LoadSettings } from '../../data/settings';
import type { HostLibrary } from '../../runtimes/host';
import { defaultProfile, isSuppliedByHost, profileOf } from '../../runtimes/identify';
import { findDefiners, projectLibraries } from './definers';
import { nearMatches } from './near-match';

/** Any host has these loaded for all to use, whether or not the plugin links them. */
const inEveryHost = ['libc.so.6', 'libm.so.6', 'libdl.so.2', 'libpthread.so.0'];

export interface Diagnosis {
  evidence: LibraryEvidence;
  binary: Binary;
  tree: DependencyTree;
  settings: LoadSettings;
  found?: HostLibrary;
}

interface Unmet extends Import {
  user: string;
}

const isSystems = ({ foundBy }: LinkedFile) =>
  foundBy === 'system-cache' || foundBy === 'system-folder';

/** What the plugin and its own dependencies import, apart from what the host supplies. */
function importsOf({ evidence, binary, tree }: Diagnosis): Unmet[] {
  return tree.files
    .filter((file) => !isSystems(file))
    .flatMap((file) => {
      const own = file.user ? readBinary(file.path, () => false).binary : binary;
      return (own?.imports ?? []).map((symbol) => ({ ...symbol, user: file.path }));
    })
    .filter(({ name }) => !isSuppliedByHost(evidence.library.kind, binary, name));
}

function unmetInElf(diagnosis: Diagnosis): Unmet[] {
  const { files, byName } = diagnosis.tree;
  // A version that is missing has its own finding, and so has a dependency.
  const hasOtherCause = ({ library, version }: Import) =>
    library !== undefined &&
    version !== undefined &&
    !byName.get(library)?.linkage.definedVersions.includes(version);

  const left = unresolved(
    importsOf(diagnosis).filter((symbol) => !hasOtherCause(symbol)),
    files,
  );
  const [root] = files;
  if (left.length === 0 || !root) return [];
  const searchPath = searchPathOf(diagnosis.settings);
  const unmet = unresolved(
    left,
    inEveryHost.flatMap((name) => findDependency(name, root, searchPath) ?? []),
  );
  const { stillUnmet } = profileOf(diagnosis.evidence.library.kind)?.host ?? {};
  return unmet.length > 0 && stillUnmet ? stillUnmet(unmet, diagnosis.found) : unmet;
}

/** Each import must be in the DLL that it names. Those by ordinal are left to the loader. */
function unmetInPe(diagnosis: Diagnosis): Unmet[] {
  const named = importsOf(diagnosis).filter(({ name }) => !name.startsWith('#'));
  return [...diagnosis.tree.byName].flatMap(([dll, file]) =>
    unresolved(
      named.filter(({ library }) => library?.toLowerCase() === dll),
      [file],
    ),
  );
}

const unmetImports: Record<Binary['format'], (diagnosis: Diagnosis) => Unmet[]> = {
  elf: unmetInElf,
  pe: unmetInPe,
  // Most of macOS's libraries are not files, and dyld names the symbol itself.
  'mach-o': () => [],
};

function unmetByHost({ binary, evidence: { library, host, spelling } }: Diagnosis): Unmet[] {
  const unmet = host && profileOf(library.kind)?.host?.unmetImports?.(binary, host.path);
  return (unmet ?? []).map((symbol) => ({ ...symbol, user: spelling }));
}

/** Marks the missing dependencies that the project has after all, and gives those files. */
function locateMissing({ tree }: Diagnosis, inProject: string[]): LinkedFile[] {
  return flatten(tree.dependencies).flatMap(({ dependency }) => {
    const isNamed = (each: string) => path.basename(each) === path.basename(dependency.name);
    const [file, ...others] = dependency.status === 'missing' ? inProject.filter(isNamed) : [];
    const linkage = file && readLinkage(file).binary;
    if (!linkage) return [];
    dependency.elsewhere = file;
    if (others.length > 0) dependency.alsoAt = others;
    return { path: file, linkage };
  });
}

async function explainSymbols(
  { binary, tree }: Diagnosis,
  unmet: Unmet[],
  inProject: string[],
): Promise<UndefinedSymbol[]> {
  if (unmet.length === 0) return [];
  const providers = await findDefiners(
    unmet.filter(({ library }) => library === undefined),
    inProject,
    binary,
  );
  const orphans = unmet
    .filter((symbol) => !providers.has(symbol))
    .map(({ name }) => demangle(name));
  const near = nearMatches(
    orphans,
    tree.files.map((file) => file.path),
  );
  return unmet.map((symbol) => {
    const name = demangle(symbol.name);
    return {
      name,
      user: symbol.user,
      expectedIn: symbol.library,
      provider: providers.get(symbol),
      near: near.get(name),
    };
  });
}

export async function diagnoseLinks(diagnosis: Diagnosis): Promise<LinkEvidence> {
  const { evidence, binary, tree, settings } = diagnosis;
  const { library, entry } = evidence;
  const hasHiddenEntry =
    library.kind === unknownKind &&
    definesAny(library.path, (name) => defaultProfile.renamableEntry.isSymbol(name, entry));

  const unmet = [...unmetImports[binary.format](diagnosis), ...unmetByHost(diagnosis)];
  const isWhole =
    unmet.length === 0 &&
    flatten(tree.dependencies).every(({ dependency }) => dependency.status !== 'missing');
  const inProject = isWhole
    ? []
    : await projectLibraries(evidence.spelling, binary, settings.folders ?? []);
  const stillUnmet = unresolved(unmet, locateMissing(diagnosis, inProject));
  return {
    gaps: versionGaps(tree),
    undefinedSymbols: await explainSymbols(diagnosis, stillUnmet, inProject),
    hasHiddenEntry,
  };
}
