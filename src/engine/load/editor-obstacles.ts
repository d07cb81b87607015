// Why a library would not load in the desktop editor's executable as it does in a real host. Such a
// library is not tried, since whatever went wrong would pass for its own fault.
import path from 'node:path';
import { resolveDependencies } from '../../binary/dependency-tree';
import type { LinkedFile } from '../../binary/library-search';
import { readBinary, readDefined } from '../../binary/read-binary';
import { pathsIn, searchPathOf } from '../../binary/search-path';
import { unresolved, versionGaps } from '../../binary/unmet-needs';
import type { LoadSettings } from '../../data/settings';
import { realFolder } from '../files/file-kind';
import { isSanitizerRuntime } from '../observe/sanitized-probe';
import { howToGetNode } from '../probe/node/choice';
import { startUpFiles } from '../probe/node/start-up-libraries';
import { preloadsFor } from './preloads';

/** Every host has these ahead of its plugins, so the editor's matter only if they are too old. */
const inEveryHost = /^(ld-linux.*|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s))\.so/;

const nameOf = (file: LinkedFile) => file.linkage.soname ?? path.basename(file.path);
const isCommon = (file: LinkedFile) => inEveryHost.test(nameOf(file));
const isSystems = ({ foundBy }: LinkedFile) => foundBy?.startsWith('system') ?? false;
const isSame = (first: LinkedFile, second: LinkedFile) =>
  realFolder(first.path) === realFolder(second.path);

/** `files` as a real host has them, and as the editor would. */
interface Comparison {
  files: LinkedFile[];
  inEditor: ReturnType<typeof resolveDependencies>;
  /** What the editor loads as it starts. */
  held: LinkedFile[];
}

/** The editor's copy of a file, where that is another one. */
function substituteFor(file: LinkedFile, { inEditor }: Comparison): LinkedFile | undefined {
  const taken = inEditor.byName.get(nameOf(file));
  return taken && !isSame(taken, file) ? taken : undefined;
}

function tooOld(comparison: Comparison): string | undefined {
  const substitutes = comparison.files.map((file) => substituteFor(file, comparison)?.path);
  const gap = versionGaps(comparison.inEditor).find(({ library }) => substitutes.includes(library));
  return gap && `brings its own ${path.basename(gap.library)}, which lacks ${gap.needed}`;
}

function displaced(comparison: Comparison): string | undefined {
  const own = comparison.files.find(
    (file) => !isSystems(file) && !isCommon(file) && substituteFor(file, comparison),
  );
  return own && `has another ${nameOf(own)}, which would take the place of ${own.path}`;
}

/** A system library may gain functions without giving them a version. */
function lacking(comparison: Comparison): string | undefined {
  const { files, inEditor } = comparison;
  const replaced = files.filter((file) => substituteFor(file, comparison));
  if (replaced.length === 0) return undefined;
  const imports = inEditor.files.flatMap(
    (file) => readBinary(file.path, () => false).binary?.imports ?? [],
  );
  const unmet = unresolved(imports, inEditor.files);
  for (const file of replaced) {
    const [symbol] = readDefined(file.path, unmet);
    if (symbol) return `brings its own ${nameOf(file)}, which lacks ${symbol.name}`;
  }
  return undefined;
}

/** A start-up library wins every lookup. Names with an underscore are C++'s, which are alike everywhere, or the linker's. */
function overridden({ files, held }: Comparison): string | undefined {
  for (const file of files.filter((each) => !isSystems(each) && !isCommon(each))) {
    const { exports = [] } = readBinary(file.path, (name) => !name.startsWith('_')).binary ?? {};
    const wanted = exports
      .filter((name) => !file.linkage.definedVersions.includes(name))
      .map((name) => ({ name }));
    for (const rival of held.filter((each) => !isCommon(each) && !isSame(each, file))) {
      const [symbol] = readDefined(rival.path, wanted);
      if (symbol)
        return `has ${nameOf(rival)}, whose ${symbol.name} would take the place of the one in ${path.basename(file.path)}`;
    }
  }
  return undefined;
}

/** A sanitizer and the editor's allocator would both take over malloc, and the child would never start. */
export function sanitizerObstacle(
  settings: LoadSettings,
  needed: string[] = [],
): string | undefined {
  const preloaded = pathsIn(settings, 'LD_PRELOAD').flatMap((list) => list.split(' '));
  const runtime = [...needed, ...preloaded]
    .map((file) => path.basename(file))
    .find((name) => isSanitizerRuntime.test(name));
  return runtime && `has its own allocator, and so cannot run with ${runtime}`;
}

/** Follows "the editor's executable" in a sentence. `files` are a library and then its dependencies, without those that its host `owns`. */
export function libraryObstacle(
  editor: string,
  files: LinkedFile[],
  settings: LoadSettings,
  owns?: (name: string) => boolean,
): string | undefined {
  const searchPath = searchPathOf(settings);
  const [program, ...held] = startUpFiles(editor, searchPath);
  const [root] = files;
  if (!program || !root) return undefined;
  const preloads = preloadsFor(editor, files, searchPath);
  const brings = [...files.filter((file) => preloads.includes(file.path)), ...held];
  // The program's RPATH also serves what it loads.
  const inEditor = resolveDependencies({ ...root, user: program }, searchPath, { brings, owns });
  const comparison = { files, inEditor, held };
  return (
    tooOld(comparison) ?? displaced(comparison) ?? lacking(comparison) ?? overridden(comparison)
  );
}

export const explainObstacle = (file: string, obstacle: string) =>
  `${path.basename(file)} needs a plain Node to load in, and none was found. The editor's executable ${obstacle}. ${howToGetNode()}`;
