// What can be said of a library without running it.
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { libraryPath } from '../../binary/library-path';
import { isForThisMachine, thisMachine } from '../../binary/machine';
import { readBinary } from '../../binary/read-binary';
import { InputError } from '../../data/input-error';
import { unknownKind } from '../../data/library';
import type { Inspection, Library } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import { flatten } from '../../data/links';
import type { LoadSettings } from '../../data/settings';
import { judgeLibrary } from '../../rules/judge';
import {
  identify,
  isTellingExport,
  lacksNamedEntry,
  profileOf,
  refusalOf,
} from '../../runtimes/identify';
import type { IdentifyOptions } from '../../runtimes/identify';
import { unloadAdvice } from '../../runtimes/unload-advice';

/** What the linker, gcov and the C++ library's headers export, whatever the default visibility. */
const toolchainExport =
  /^(_init|_fini|_end|_edata|__bss_start|mangle_path)$|^__gcov_|^_ZT[IS]|^_Z[A-Z]*(S[a-z]|9__gnu_cxx|nw|dl)/;
/** More than a version script has versions, each of which is a symbol too. */
const mostOwnExports = 16;

export async function readEvidence(
  spelling: string,
  request: IdentifyOptions,
): Promise<LibraryEvidence> {
  const path = await libraryPath(spelling);
  if (!existsSync(path)) throw new InputError(`There is no file ${spelling}.`);

  const ownExports: string[] = [];
  const file = readBinary(path, (name) => {
    if (ownExports.length < mostOwnExports && !toolchainExport.test(name)) ownExports.push(name);
    return name === request.entry || isTellingExport(name);
  });
  const versions = file.binary?.definedVersions;
  const exportsNothing =
    versions !== undefined && ownExports.every((name) => versions.includes(name));
  const profile = file.binary && identify(file.binary, request);
  const described = profile && profile.describe?.(file.binary);
  const refusal = profile && refusalOf(profile, file.binary);
  const library: Library = {
    path,
    kind: profile?.kind ?? unknownKind,
    status: 'not-loaded',
    runtime: described?.name ?? profile?.name,
    domains: [],
    operators: [],
    partitioners: [],
    passes: [],
    sections: described?.sections.filter(({ items }) => items.length > 0) ?? [],
    gpuArchitectures: file.binary?.gpuArchitectures,
    unload: profile && unloadAdvice(profile, file.binary),
    notes: refusal ? [refusal] : [],
    messages: [],
  };
  return {
    library,
    file,
    machine: thisMachine,
    spelling: resolve(spelling),
    entry: request.entry,
    exportsNothing,
  };
}

/** Whether the file alone shows that loading it would be in vain. */
export function isUnloadable(evidence: LibraryEvidence): boolean {
  const { library, file } = evidence;
  if (!isForThisMachine(file.binary) || !profileOf(library.kind)) return true;
  // The loader would die in a truncated dependency, and the plugin would get the blame.
  if (flatten(library.dependencies).some(({ dependency }) => dependency.unusable?.problem))
    return true;
  return evidence.examination?.outlook === 'unloadable' || lacksNamedEntry(evidence);
}

export function inspectionOf(evidence: LibraryEvidence): Inspection {
  const { library } = evidence;
  return {
    library: isUnloadable(evidence) ? { ...library, status: 'failed' } : library,
    findings: judgeLibrary(evidence),
    inputs: inputsOf(evidence),
    lacksHost: evidence.examination && !evidence.host,
  };
}

/** Its host, its own dependencies, and each place where a missing one was looked for. */
function inputsOf({ library, host }: LibraryEvidence): string[] {
  const dependencies = flatten(library.dependencies).flatMap(({ dependency }) => {
    const { name, path, foundBy, searched = [] } = dependency;
    const own = path && !foundBy?.startsWith('system') ? [path] : [];
    return [...own, ...searched.map((folder) => join(folder, basename(name)))];
  });
  return [...(host ? [host.path] : []), ...dependencies];
}

export async function readLibrary(path: string, settings: LoadSettings = {}): Promise<Inspection> {
  return inspectionOf(await readEvidence(path, { byName: true, entry: settings.entry }));
}

/** False while a library is still being written. */
export async function isWholeLibrary(file: string): Promise<boolean> {
  const inspection = await readLibrary(file).catch(() => undefined);
  return inspection !== undefined && !inspection.findings.some(({ rule }) => rule === 'bad-file');
}
