// Finds the export that an undefined symbol was probably meant to be.
import { demangle } from '../../binary/demangle';
import { readBinary } from '../../binary/read-binary';
import type { NearMatch } from '../../data/links';

const mostSymbols = 200;
const longestSignature = 4096;
const mostCandidates = 2000;

/** The same signature whichever std::string it was compiled with. */
function withoutStringAbi(signature: string): string {
  return signature
    .replaceAll('__cxx11::', '')
    .replaceAll('[abi:cxx11]', '')
    .replace(/ +>/g, '>')
    .replaceAll(
      'std::basic_string<char, std::char_traits<char>, std::allocator<char>>',
      'std::string',
    );
}

const qualifiedName = (signature: string) => withoutStringAbi(signature).replace(/\(.*/, '');
const ownName = (signature: string) =>
  /\w*$/.exec(qualifiedName(signature).replace(/<.*>$/, ''))?.[0] ?? '';

function differenceOf(wanted: string, offered: string): NearMatch['difference'] | undefined {
  if (wanted === offered) return undefined;
  if (withoutStringAbi(wanted) === withoutStringAbi(offered)) return 'string-abi';
  if (!offered.includes('(') && ownName(wanted) === offered) return 'c-linkage';
  if (!wanted.includes('(') && wanted === ownName(offered)) return 'cxx-linkage';
  return qualifiedName(wanted) === qualifiedName(offered) ? 'parameters' : undefined;
}

/** `wanted` are demangled. A difference in parameters is the weakest clue, and yields to any other. */
export function nearMatches(wanted: string[], libraries: string[]): Map<string, NearMatch> {
  const names = wanted
    .slice(0, mostSymbols)
    .filter((name) => name.length < longestSignature && /^\w{1,200}$/.test(ownName(name)));
  const matches = new Map<string, NearMatch>();
  if (names.length === 0) return matches;
  const words = [...new Set(names.map(ownName))];
  const mentions = new RegExp(words.map((word) => `^${word}$|${word.length}${word}`).join('|'));

  for (const library of libraries) {
    const offered =
      readBinary(library, (name) => mentions.test(name))
        .binary?.exports.slice(0, mostCandidates)
        .map(demangle) ?? [];
    for (const name of names) {
      const word = ownName(name);
      for (const candidate of offered) {
        const difference = candidate.includes(word) ? differenceOf(name, candidate) : undefined;
        const isBetter = (matches.get(name)?.difference ?? 'parameters') === 'parameters';
        if (difference && isBetter) matches.set(name, { name: candidate, library, difference });
      }
    }
  }
  return matches;
}
