// Holds a library against the chosen PyTorch, before anything is loaded.
import path from 'node:path';
import { demangle } from '../../binary/demangle';
import { resolveDependencies } from '../../binary/dependency-tree';
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { readBinary, readDefined, readLinkage } from '../../binary/read-binary';
import { searchPathOf, searchVariable } from '../../binary/search-path';
import { unresolved } from '../../binary/unmet-needs';
import type { Binary, Import } from '../../data/binary';
import type { StandIn } from '../../data/probe';
import { howToSet } from '../../data/setting-names';
import type { Examination, Examined, HostLibrary } from '../host';
import { matchingPaths } from '../matching-paths';
import { libraryConstructor, stableBlock, stringAbis } from './abi';
import type { StringAbi } from './abi';
import { otherHeaders, writtenKeys } from './built-with';
import type { TorchFit } from './evidence';
import { describeTorch, homesOf, nameOf } from './find-torch';
import * as names from './names';

/** libtorch_cpu and all that it brings in, which a plugin that links it can use. */
export function coreFiles(torch: HostLibrary): LinkedFile[] {
  return resolveDependencies(torch, [path.dirname(torch.path)]).files;
}

/** The libraries of PyTorch that the probe only stands in for. */
export function otherParts({ path: core }: HostLibrary): LinkedFile[] {
  return [path.dirname(core), ...homesOf(core).map((home) => path.join(home, 'lib'))]
    .flatMap((folder) => [
      ...matchingPaths(folder, 'libtorch_*'),
      ...matchingPaths(folder, 'libc10_*'),
    ])
    .flatMap((file) => {
      const { binary } = readLinkage(file);
      return binary && !names.isCoreLibrary(path.basename(file))
        ? { path: file, linkage: binary }
        : [];
    });
}

function standInsFor(
  users: Binary[],
  stubs: Import[],
  isReal: (soname: string) => boolean,
): StandIn[] {
  const sonames = new Set(users.flatMap(({ needed }) => needed.filter(names.isHostLibrary)));
  const symbolsOf = (soname?: string) => {
    const own = stubs.filter(({ library }) => library === soname);
    return [...new Map(own.map(({ name, version }) => [name, { name, version }])).values()];
  };
  return [
    { soname: 'opvet-torch', symbols: symbolsOf(undefined) },
    ...[...sonames]
      .filter((each) => !isReal(each))
      .map((soname) => ({ soname, symbols: symbolsOf(soname) })),
  ];
}

const isHosts = (symbol: Import) =>
  symbol.library ? names.isHostLibrary(symbol.library) : names.hostSymbols.test(symbol.name);

function stringAbiOf(imports: Import[]): StringAbi | undefined {
  if (imports.some(({ name }) => /St7__cxx11|B5cxx11/.test(name))) return 'new';
  return imports.some(({ name }) => /^_ZNK?Ss|RKSs|4KindESs/.test(name)) ? 'old' : undefined;
}

function withoutTorch(users: Binary[], wanted: Import[]): Examination {
  const how = `Name one with ${howToSet('torch')}, or activate its environment.`;
  if (!users.some(names.isStable) || wanted.some(({ name }) => libraryConstructor.test(name)))
    return {
      outlook: 'not-tried',
      notes: [`No PyTorch was found, and this library needs one to be listed. ${how}`],
    };
  return {
    notes: [
      `No PyTorch was found, so its schemas are shown as written and were not checked. ${how}`,
    ],
    standIns: standInsFor(users, wanted, () => false),
  };
}

/** The GPU library that it needs and this PyTorch does not bring. */
function lackedGpuLibrary({ files, settings }: Examined, parts: LinkedFile[]): string | undefined {
  const brought = parts.flatMap(({ path: file, linkage }) => [
    path.basename(file),
    ...linkage.needed,
  ]);
  const hasGpu = brought.some(names.isGpuPart);
  return files
    .flatMap((user) =>
      user.linkage.needed.filter((name) =>
        names.isGpuPart(name)
          ? !brought.includes(name)
          : !hasGpu &&
            names.isCudaRuntime(name) &&
            !findDependency(name, user, searchPathOf(settings)),
      ),
    )
    .at(0);
}

export function examine(examined: Examined): Examination {
  const { files, binary, settings, found: torch } = examined;
  const ownFiles = files.filter(({ foundBy }) => !foundBy?.startsWith('system'));
  const users = [
    binary,
    ...ownFiles.slice(1).flatMap((file) => readBinary(file.path, () => false).binary ?? []),
  ];
  const wanted = unresolved(
    users.flatMap(({ imports }) => imports.filter(isHosts)),
    files,
  );
  if (!torch) return withoutTorch(users, wanted);

  const c10Names = torch.linkage.needed.filter(names.isCoreLibrary);
  const c10 = c10Names.flatMap((name) => findDependency(name, torch, searchPathOf(settings)) ?? []);
  if (c10.length < c10Names.length)
    return {
      outlook: 'not-tried',
      notes: [
        `${describeTorch(torch)}, lacks ${c10Names.join()} where the loader looks. Add that file's folder to ${searchVariable}, or install PyTorch again.`,
      ],
    };
  const stubs = unresolved(wanted, [torch, ...c10]);
  const parts = otherParts(torch);
  const has = (pattern: RegExp) => parts.some((file) => pattern.test(path.basename(file.path)));
  const needs = (isPart: (name: string) => boolean) =>
    users.some(({ needed }) => needed.some(isPart));
  // Where the part that would have a symbol is absent, its lack shows nothing about the release.
  const mayLack = (symbol: Import) =>
    (!has(/_python/) && names.isPythonSymbol(symbol)) ||
    (!has(/_(cuda|hip|xpu)/) && needs(names.isGpuPart) && names.isGpuSymbol(symbol));
  const lacking = unresolved(stubs.filter(names.isTorchSymbol), parts).filter(
    (each) => !mayLack(each),
  );

  const [library = ''] = files.map((file) => file.path);
  const theirs =
    readDefined(torch.path, [{ name: stringAbis.old.dump }]).length > 0 ? 'old' : 'new';
  const ours = stringAbiOf(binary.imports);
  const isStable = names.isStable(binary);
  const details: TorchFit = {
    torch: `${nameOf(torch)} at ${path.dirname(torch.path)}`,
    isStable,
    lacking:
      lacking.length > 0
        ? { count: lacking.length, example: demangle(lacking[0]?.name ?? '') }
        : undefined,
    wantedStringAbi: ours && ours !== theirs && !isStable ? theirs : undefined,
    otherHeaders: isStable ? undefined : otherHeaders(library, torch.path),
    writtenKeys: isStable ? [] : writtenKeys(library),
    lackedGpuLibrary: lackedGpuLibrary(examined, parts),
  };
  const blocks = wanted.filter(
    ({ name }) => libraryConstructor.test(name) || stableBlock.test(name),
  );
  return {
    details,
    outlook: details.lacking ? 'unloadable' : undefined,
    notes: [`Uses ${describeTorch(torch)}.`],
    standIns: standInsFor(users, [...stubs, ...blocks], names.isCoreLibrary),
  };
}
