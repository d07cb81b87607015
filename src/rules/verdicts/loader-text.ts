// The loader names its first complaint and stops. Each kind of complaint belongs to one rule.
import type { LibraryEvidence } from '../../model/library-evidence';

export type LoaderComplaint =
  | { about: 'dependency'; name: string }
  | { about: 'symbol'; name: string }
  | { about: 'version'; version: string; library: string }
  | { about: 'file'; text: string };

const lazyBindingFailed = 127;

/** A lazily bound function is missed only when it is called, and then the loader ends the process. */
function loaderText({ library, load }: LibraryEvidence): string | undefined {
  if (load?.failure?.cause === 'loader') return load.failure.text;
  const endedByLoader = load?.ending.by === 'exit' && load.ending.code === lazyBindingFailed;
  return endedByLoader ? /symbol lookup error: .*/.exec(library.output ?? '')?.[0] : undefined;
}

export function loaderComplaint(evidence: LibraryEvidence): LoaderComplaint | undefined {
  const text = loaderText(evidence);
  if (text === undefined) return undefined;

  const dependency = /([^:]+): cannot open shared object file: No such file/.exec(text)?.[1];
  if (dependency) return { about: 'dependency', name: dependency.trim() };
  const symbol = /undefined symbol: ([^\s,]+)/.exec(text)?.[1];
  if (symbol) return { about: 'symbol', name: symbol };
  const [, library, version] = /([^:]+): version `(.+?)' not found/.exec(text) ?? [];
  if (library && version) return { about: 'version', version, library: library.trim() };
  return { about: 'file', text };
}
