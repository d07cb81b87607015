// Where a project's source registers a name. This reads text and parses nothing, since the macros
// and templates that registration hides in would defeat a parser that has no build to go by.
import path from 'node:path';
import pLimit from 'p-limit';
import type { RegistrationRole } from '../../data/code';
import type { Location } from '../../data/finding';
import type { LibraryKind } from '../../data/library';
import type { Exclusion } from '../../data/settings';
import { profiles } from '../../runtimes';
import { profileOf } from '../../runtimes/identify';
import { listSourceFiles } from '../source/source-files';
import { locateText, readSourceText } from '../source/source-text';

export interface Registration {
  role: RegistrationRole;
  /** Without it, any runtime's way to register counts. */
  kind?: LibraryKind;
  name: string;
  /** An operator's domain, or a strategy's partitioner. */
  domain?: string;
  /** Which overload of an operator. Without it, the first. */
  id?: string;
  /** The path of the library that registered it. */
  library: string;
}

export interface SearchOptions {
  folders: string[];
  exclude?: Exclusion[];
  /** Text that is newer than the disk's, by path. */
  unsaved?: Map<string, string>;
  signal?: AbortSignal;
}

interface Clues {
  /** A file that has code of it, and need not be in the folders. */
  likelyFile?: string;
  /** Whether several lines of one file may each register the name. */
  isOverloaded?: boolean;
}

/** What stands before a name that is given to something, which may be registered elsewhere. */
const naming = /(\breturn|[={,]|(Op|Operator|Register|register|_op)\w*\s*\()\s*"$/;
const mentioning = /printf|puts\b|\b(throw|assert|str\w*cmp)\b|log|LOG|EXPECT_|ASSERT_|<<|[=!]=/;
/** What follows a function's name where it is defined. */
const defining = /^\s*\([^;{}()]*\)[\w\s]*\{/;
const testPath = /(^|[/_.-])(tests?|unittests?|bench(marks?)?)([/_.-]|$)/i;

const commentOrLiteral = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g;
const contextLength = 160;
const longestParameters = 1000;

/** The likeliest place; several only when files or overloads tie. Empty when no file names it. */
export async function findRegistration(
  registration: Registration,
  { folders, exclude, unsaved, signal, likelyFile, isOverloaded }: SearchOptions & Clues,
): Promise<Location[]> {
  if (!registration.name) return [];
  const limit = pLimit(8);
  const seen = new Set<string>();
  const candidates: { file: string; locations: Location[]; rank: number[] }[] = [];

  async function consider(file: string, folder: string): Promise<void> {
    if (signal?.aborted || seen.has(file)) return;
    seen.add(file);
    // A file that cannot be read is no place to go to.
    const text = unsaved?.get(file) ?? (await readSourceText(file).catch(() => undefined));
    const best = text && bestPlaces(text, registration);
    if (!best) return;
    const relative = path.relative(folder, file).replaceAll(path.sep, '/');
    candidates.push({
      file,
      locations: best.offsets
        .slice(0, isOverloaded ? undefined : 1)
        .map((offset) => locateText(file, text, offset, registration.name.length)),
      rank: [
        best.score - (testPath.test(relative) ? 2.5 : 0),
        Number(file === likelyFile),
        Number(text.includes(`"${registration.domain ?? '\0'}"`)),
        sharedWords(path.basename(registration.library), relative),
      ],
    });
  }

  for (const folder of folders) {
    const files = await listSourceFiles(folder, exclude);
    await Promise.all(files.map((file) => limit(consider, file, folder)));
    signal?.throwIfAborted();
  }
  if (likelyFile) await consider(likelyFile, path.dirname(likelyFile));
  candidates.sort((a, b) => compare(b.rank, a.rank) || a.file.localeCompare(b.file));
  const top = candidates[0]?.rank ?? [];
  return candidates
    .filter(({ rank }) => compare(rank, top) === 0)
    .flatMap(({ locations }) => locations);
}

function registeringCodeOf({ role, kind = '' }: Registration): RegExp[] {
  const own = profileOf(kind)?.registeringCode?.[role];
  return own ? [own] : profiles.flatMap(({ registeringCode }) => registeringCode?.[role] ?? []);
}

function bestPlaces(text: string, registration: Registration) {
  const { name } = registration;
  if (!text.includes(name)) return undefined;
  const code = text.replace(commentOrLiteral, (token) =>
    token.startsWith('/') ? ' '.repeat(token.length) : token,
  );

  let best: { offsets: number[]; score: number } | undefined;
  for (let offset = code.indexOf(name); offset >= 0; offset = code.indexOf(name, offset + 1)) {
    const [left, right] = [code.charAt(offset - 1), code.charAt(offset + name.length)];
    if (/\w/.test(left + right)) continue;
    const before = code.slice(Math.max(0, offset - contextLength), offset);
    const statement = before.slice(Math.max(before.lastIndexOf(';'), before.lastIndexOf('}')) + 1);
    const after = code.slice(offset + name.length, offset + longestParameters);
    // A hook is registered by being defined.
    const score =
      registration.role === 'hook'
        ? Number(defining.test(after))
        : scoreOf(statement, left === '"' && right === '"', registeringCodeOf(registration));
    if (score === best?.score) best.offsets.push(offset);
    else if (score > (best?.score ?? 0)) best = { offsets: [offset], score };
  }
  return best;
}

function scoreOf(statement: string, quoted: boolean, registering: RegExp[]): number {
  const registered = registering.some((pattern) => pattern.test(statement));
  // A bare word counts only as the argument of a macro, which may turn it into a string.
  if (!quoted) return /\b[A-Z][A-Z_\d]*\s*\(\s*$/.test(statement) ? (registered ? 5 : 2) : 0;
  if (mentioning.test(statement.slice(statement.lastIndexOf('{') + 1))) return 1;
  if (registered) return 5;
  return naming.test(statement) ? 4 : 3;
}

/** How much a file's path has in common with a library's name: libort_ops.so and ort-ops/ops.c. */
function sharedWords(library: string, file: string): number {
  const wordsOf = (text: string) => text.toLowerCase().split(/[^a-z\d]+/);
  const words = wordsOf(library.replace(/^lib|\..*$/g, ''));
  return words.filter((word) => wordsOf(file).includes(word)).length;
}

function compare(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0;
}
