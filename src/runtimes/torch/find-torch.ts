// Chooses the user's PyTorch, from the files alone.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { isForThisMachine } from '../../binary/machine';
import { readLinkage } from '../../binary/read-binary';
import { searchPathOf } from '../../binary/search-path';
import { InputError } from '../../data/input-error';
import type { LoadSettings } from '../../data/settings';
import { matchingPaths } from '../matching-paths';
import type { HostLibrary } from '../host';
import { coreLibrary } from './abi';

/** Where its libraries are below an environment, a `torch` package, a libtorch archive or Debian's /usr. */
const layouts = [
  'lib/python*/site-packages/torch/lib',
  'lib',
  'torch/lib',
  'libtorch/lib',
  '.',
  'lib/x86_64-linux-gnu',
  'lib/aarch64-linux-gnu',
];
const projectPrefixes = ['.', '*', '.pixi/envs/*', 'third_party/libtorch'];

const coreIn = (folder: string, below = ['.']) =>
  below.flatMap((prefix) =>
    layouts.flatMap((layout) => matchingPaths(folder, `${prefix}/${layout}/${coreLibrary}*`)),
  );

function ancestorsOf(folder: string): string[] {
  return path.dirname(folder) === folder ? [] : [folder, ...ancestorsOf(path.dirname(folder))];
}

/** The `torch` package or libtorch folder of a library, and then conda's or the system's prefix. */
export function homesOf(core: string): string[] {
  const prefix = path.dirname(path.dirname(core));
  const packages = matchingPaths(prefix, 'lib/python*/site-packages/torch');
  // Debian has a folder for each architecture in between.
  return [...packages, prefix, ...(path.basename(prefix) === 'lib' ? [path.dirname(prefix)] : [])];
}

const versionFiles: [file: string, pattern: RegExp][] = [
  ['version.py', /__version__\s*=\s*['"](.+?)['"]/],
  ['build-version', /^(\d\S*)/],
  ['include/torch/headeronly/version.h', /TORCH_VERSION[\s\\]+"(.+?)"/],
  ['include/torch/csrc/api/include/torch/version.h', /TORCH_VERSION[\s\\]+"(.+?)"/],
];

function releaseOf(core: string): string | undefined {
  const stated = homesOf(core).flatMap((home) =>
    versionFiles.flatMap(([name, pattern]) =>
      matchingPaths(home, name).flatMap(
        (file) => pattern.exec(readFileSync(file, 'utf8'))?.[1] ?? [],
      ),
    ),
  );
  return /\.so\.([\d.]+)$/.exec(core)?.[1] ?? stated[0];
}

function readTorch(spelling: string, origin: string): HostLibrary | undefined {
  // conda links to it from the package, where its $ORIGIN would lead nowhere.
  const file = realpathSync(spelling);
  const { binary } = readLinkage(file);
  if (!isForThisMachine(binary)) return undefined;
  return {
    path: file,
    linkage: binary,
    origin,
    release: releaseOf(file),
    folder: path.dirname(file),
  };
}

/** A Python program, `torch.__file__`, the folder that CMake is given and a library each stand for their whole. */
const partOfTorch =
  /\/(bin\/python[\d.]*|__init__\.py|share\/cmake(\/Torch)?\/?|libtorch\.so[\d.]*)$/;
const prefixOf = (given: string) => given.replace(partOfTorch, '/');

/** The PyTorch that the user named, if any. A wrong one is an error rather than a reason to look on. */
export function namedTorch({ torch }: LoadSettings): HostLibrary | undefined {
  if (torch === undefined) return undefined;
  const how = `Name a Python environment, a torch package or a libtorch folder that has ${coreLibrary}.`;
  if (!existsSync(torch))
    throw new InputError(`There is no PyTorch at ${torch}: it does not exist. ${how}`);
  const [core] = path.basename(torch).startsWith(coreLibrary) ? [torch] : coreIn(prefixOf(torch));
  const named = core && readTorch(core, 'which you named');
  if (named) return named;
  throw new InputError(`There is no PyTorch for this machine in ${torch}. ${how}`);
}

function* candidates(files: LinkedFile[], settings: LoadSettings): Generator<[string, string]> {
  const linked = files.flatMap((user) =>
    user.linkage.needed
      .filter((name) => /^lib(torch_cpu|torch|c10)\.so/.test(name))
      .flatMap((name) => findDependency(name, user, searchPathOf(settings)) ?? []),
  );
  const coresBeside = (isSystems: boolean) =>
    linked
      .filter(({ foundBy }) => foundBy?.startsWith('system') === isSystems)
      .flatMap((file) => matchingPaths(path.dirname(realpathSync(file.path)), `${coreLibrary}*`));

  for (const file of coresBeside(false)) yield [file, 'which the library links'];
  for (const folder of ancestorsOf(path.dirname(files[0]?.path ?? ''))) {
    for (const file of matchingPaths(folder, `torch/lib/${coreLibrary}`))
      yield [file, 'which the library lies beside'];
  }
  for (const folder of settings.folders ?? []) {
    for (const file of coreIn(folder, projectPrefixes)) yield [file, 'found in the project'];
  }
  for (const variable of ['VIRTUAL_ENV', 'CONDA_PREFIX']) {
    const prefix = settings.environment?.[variable] ?? process.env[variable];
    for (const file of prefix ? coreIn(prefix) : []) yield [file, `found through ${variable}`];
  }
  for (const file of settings.python ? coreIn(prefixOf(settings.python)) : [])
    yield [file, "found in the Python extension's environment"];
  for (const file of coresBeside(true)) yield [file, 'found where the loader looks'];
}

/** `files` are a plugin and its dependencies. */
export function findTorch(files: LinkedFile[], settings: LoadSettings): HostLibrary | undefined {
  const named = namedTorch(settings);
  if (named) return named;
  for (const [file, origin] of candidates(files, settings)) {
    const torch = readTorch(file, origin);
    if (torch) return torch;
  }
  return undefined;
}

export const nameOf = ({ release }: Pick<HostLibrary, 'release'>) =>
  release ? `PyTorch ${release}` : 'PyTorch';

export const describeTorch = (torch: HostLibrary) =>
  `${nameOf(torch)} at ${path.dirname(torch.path)}, ${torch.origin}`;
