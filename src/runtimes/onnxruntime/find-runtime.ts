// Chooses the real ONNX Runtime for a job that needs one.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { libraryPath } from '../../binary/library-path';
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { isForThisMachine } from '../../binary/machine';
import { readDefined, readLinkage } from '../../binary/read-binary';
import { searchPathOf } from '../../binary/search-path';
import type { Binary, Import } from '../../data/binary';
import { InputError } from '../../data/input-error';
import type { LoadSettings } from '../../data/settings';
import type { HostLibrary } from '../host';
import { matchingPaths } from '../matching-paths';
import { apiBaseFunction, isRuntimeName } from './names';
import { releaseOfFile } from './release';

const onUnix = (file: string, systemNames: string[]) => ({
  file,
  systemNames,
  folders: ['lib', 'lib64', 'lib/python*/site-packages/onnxruntime/capi'],
});
const layouts: Partial<Record<NodeJS.Platform, ReturnType<typeof onUnix>>> = {
  darwin: onUnix('libonnxruntime.*', ['libonnxruntime.1.dylib', 'libonnxruntime.dylib']),
  win32: {
    file: 'onnxruntime.dll',
    systemNames: ['onnxruntime.dll'],
    folders: ['lib', 'Library/bin', 'Lib/site-packages/onnxruntime/capi'],
  },
};
const {
  file: runtimeFile,
  systemNames,
  folders: prefixFolders,
} = layouts[process.platform] ??
onUnix('libonnxruntime.so*', ['libonnxruntime.so.1', 'libonnxruntime.so']);

const inPrefix = prefixFolders.map((folder) => `${folder}/${runtimeFile}`);
const inProject = [
  ...['', '*/', '.pixi/envs/*/'].flatMap((prefix) => inPrefix.map((pattern) => prefix + pattern)),
  `node_modules/onnxruntime-node/bin/*/${process.platform}/${process.arch}/${runtimeFile}`,
];

function readRuntime(file: string, origin: string): HostLibrary | undefined {
  const { binary } = readLinkage(file);
  const usable =
    isForThisMachine(binary) && readDefined(file, [{ name: apiBaseFunction }]).length > 0;
  return usable
    ? { path: file, linkage: binary, origin, release: releaseOfFile(binary)?.name }
    : undefined;
}

const search = (patterns: string[], folder: string) =>
  patterns.flatMap((pattern) => matchingPaths(folder, pattern));

/** A release's folder, an environment's, Python's package, or the folder of the file itself. */
function runtimeInFolder(folder: string): HostLibrary {
  const inside = ['', 'capi/', 'onnxruntime/capi/'].map((place) => place + runtimeFile);
  for (const file of search([...inside, ...inPrefix], folder).filter(existsSync)) {
    const runtime = readRuntime(realpathSync.native(file), 'which you named');
    if (runtime) return runtime;
  }
  throw new InputError(
    `There is no ONNX Runtime for this machine in ${folder}. Name a release's folder, a Python environment that has one, or the library itself.`,
  );
}

/** The runtime that the user named, if any. A wrong one is an error rather than a reason to look on. */
export function namedRuntime({ runtime }: LoadSettings): HostLibrary | undefined {
  if (runtime === undefined) return undefined;
  if (!existsSync(runtime)) throw new InputError(`There is no runtime at ${runtime}.`);
  if (statSync(runtime).isDirectory()) return runtimeInFolder(runtime);
  const named = readRuntime(runtime, 'which you named');
  if (named) return named;
  throw new InputError(
    `${runtime} is not an ONNX Runtime library for this machine: it must export ${apiBaseFunction}.`,
  );
}

function* candidates(files: LinkedFile[], settings: LoadSettings): Generator<[string, string]> {
  const locate = (namesOf: (user: LinkedFile) => string[]) =>
    files.flatMap((user) =>
      namesOf(user).flatMap(
        (name) => findDependency(name, user, searchPathOf(settings))?.path ?? [],
      ),
    );

  for (const file of locate(({ linkage }) => linkage.needed.filter(isRuntimeName)))
    yield [file, 'which the library links'];

  for (const folder of settings.folders ?? []) {
    for (const file of search(inProject, folder)) yield [file, 'found in the project'];
  }
  for (const variable of ['VIRTUAL_ENV', 'CONDA_PREFIX']) {
    const prefix = settings.environment?.[variable] ?? process.env[variable];
    if (!prefix) continue;
    for (const file of search(inPrefix, prefix)) yield [file, `found through ${variable}`];
  }
  for (const file of locate(() => systemNames)) yield [file, 'found where the loader looks'];
}

/** `files` are a plugin and its dependencies. */
export async function findRuntime(
  files: LinkedFile[],
  settings: LoadSettings,
): Promise<HostLibrary | undefined> {
  const named = namedRuntime(settings);
  if (named) return named;
  for (const [file, origin] of candidates(files, settings)) {
    const runtime = readRuntime(await libraryPath(file), origin);
    if (runtime) return runtime;
  }
  return undefined;
}

export function describeRuntime({ path: file, release, origin }: HostLibrary): string {
  return ['ONNX Runtime', release, `at ${file}, ${origin}`].filter(Boolean).join(' ');
}

/** Besides its one way in, a runtime exports a function for each provider that it was built with. */
export function lackedByRuntime({ imports }: Binary, runtimePath: string): Import[] {
  const wanted = imports
    .filter(({ name, weak }) => !weak && name.startsWith('OrtSessionOptionsAppend'))
    .map(({ name }) => ({ name, weak: false, library: 'ONNX Runtime' }));
  const defined = readDefined(runtimePath, wanted);
  return wanted.filter((symbol) => !defined.includes(symbol));
}
