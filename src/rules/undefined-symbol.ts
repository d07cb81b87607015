import path from 'node:path';
import type { LibraryEvidence } from '../data/library-evidence';
import type { NearMatch, UndefinedSymbol } from '../data/links';
import type { Rule, Verdict } from './rule';
import { aboutLibrary, aboutLoad, missingDependencies } from './verdicts/about-library';
import { loaderComplaint } from './verdicts/loader-text';

/** The rest of a long list go among the related places. */
const mostInMessage = 8;

/** Libraries that are often not installed where a plugin is inspected. */
const usualProviders: [RegExp, string][] = [
  [/\bmxnet::ext::/, "MXNet's src/lib_api.cc"],
  [/^(__)?cuda[A-Z]/, "CUDA's libcudart"],
  [/^cublas/, "CUDA's libcublas"],
  [/^cudnn/, 'libcudnn'],
  [/^cu[A-Z]/, "the CUDA driver's libcuda"],
  [/\b(c10|at|torch)::/, 'libtorch and libc10'],
  [/\bgoogle::protobuf::/, 'libprotobuf'],
];

function nearAdvice({ name, library, difference }: NearMatch): string {
  const has = `${path.basename(library)} has ${name}`;
  return {
    'string-abi': `${path.basename(library)} has that symbol with the other std::string ABI (__cxx11). Build both with the same -D_GLIBCXX_USE_CXX11_ABI.`,
    'c-linkage': `${has}, with C linkage. Declare it inside extern "C" where it is used.`,
    'cxx-linkage': `${has}, with C++ linkage. Define it as extern "C".`,
    parameters: `${has}. Build against the header that belongs to that library.`,
  }[difference];
}

function linkAdvice(provider: string): string {
  const name = path.basename(provider);
  if (name.startsWith('libstdc++'))
    return `That is in ${name}, which a C or Python host does not offer to its plugins. Link with the C++ compiler, or add -lstdc++.`;
  const flag = /^lib(.+?)\.so/.exec(name)?.[1];
  return `That is in ${provider}, which is not linked. Add ${flag ? `-l${flag}` : 'it'} to the link line, after the object files.`;
}

const mayBeIn = (missing: string[]) => `That may be in the missing ${missing.join(' or ')}.`;

function adviceOn(
  { name, provider, near, expectedIn }: UndefinedSymbol,
  missing: string[],
): string {
  if (/^_?Py[A-Z_]/.test(name))
    return 'That is part of Python, so it loads only into a Python process. Keep Python code in a separate library.';
  if (provider) return linkAdvice(provider);
  if (near) return nearAdvice(near);
  if (expectedIn)
    return `The ${expectedIn} that it was linked against had that, and the one that is found does not. Use the same version of it.`;
  if (missing.length > 0) return mayBeIn(missing);
  const usual = usualProviders.find(([pattern]) => pattern.test(name))?.[1];
  return usual
    ? `That belongs to ${usual}. Link it.`
    : 'Link the library or source file that has it.';
}

function grouped(evidence: LibraryEvidence, symbols: UndefinedSymbol[]): Verdict[] {
  const { library } = evidence;
  const missing = missingDependencies(evidence).flatMap(({ dependency }) =>
    dependency.elsewhere ? [] : dependency.name,
  );
  const groups = new Map<string, { user: string; advice: string; names: string[] }>();
  for (const symbol of symbols) {
    const { user, name } = symbol;
    const advice = adviceOn(symbol, missing);
    const group = groups.get(user + advice) ?? { user, advice, names: [] };
    group.names.push(name);
    groups.set(user + advice, group);
  }

  return [...groups.values()].map(({ user, advice, names }) => {
    const isOwn = evidence.spelling === user;
    const more = names.length > mostInMessage ? ` and ${names.length - mostInMessage} more` : '';
    const predicate = `${isOwn ? '' : `needs ${path.basename(user)}, which `}uses ${names.slice(0, mostInMessage).join(', ')}${more}, and no dependency defines ${names.length > 1 ? 'them' : 'it'}. ${advice}`;
    // It loaded because it is bound lazily, or because the probe happens to have the library.
    const isInDoubt = library.status === 'loaded' || advice === mayBeIn(missing);
    const severity = isInDoubt ? 'warning' : 'error';
    const related = names
      .slice(mostInMessage)
      .map((name) => ({ message: `Also undefined: ${name}`, location: { path: library.path } }));
    return {
      ...aboutLibrary(
        evidence,
        `symbol:${path.basename(user)}:${names[0] ?? ''}`,
        severity,
        predicate,
      ),
      related,
    };
  });
}

export const undefinedSymbol: Rule = {
  id: 'undefined-symbol',
  summary: 'The plugin uses a symbol that nothing defines.',
  library(evidence) {
    const symbols = evidence.links?.undefinedSymbols ?? [];
    if (symbols.length > 0) return grouped(evidence, symbols);
    const complaint = loaderComplaint(evidence);
    if (complaint?.about !== 'symbol') return [];
    return [
      aboutLoad(
        evidence,
        `symbol:${complaint.name ?? ''}`,
        complaint.name === undefined
          ? 'imports something that one of its DLLs does not export. Use the same version of each as it was linked against.'
          : `uses ${complaint.name}, which only its real host defines, or nothing does. Link the library or source file that has it.`,
      ),
    ];
  },
};
