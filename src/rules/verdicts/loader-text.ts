// The loader names its first complaint and stops. Each kind of complaint belongs to one rule.
import type { LibraryEvidence } from '../../data/library-evidence';

/** Windows gives no name. */
export type LoaderComplaint =
  | { about: 'dependency'; name?: string }
  | { about: 'symbol'; name?: string }
  | { about: 'constructors'; text: string }
  | { about: 'version'; version: string; library: string }
  | { about: 'file'; text: string };

const lazyBindingFailed = 127;

/** A lazily bound function is missed only when it is called, and then the loader ends the process. */
function loaderText({ library, load }: LibraryEvidence): string | undefined {
  if (load?.failure?.cause === 'loader') return load.failure.text;
  const endedByLoader = load?.ending.by === 'exit' && load.ending.code === lazyBindingFailed;
  return endedByLoader ? /symbol lookup error: .*/.exec(library.output ?? '')?.[0] : undefined;
}

function fromGlibc(text: string): LoaderComplaint | undefined {
  const dependency = /([^:]+): cannot open shared object file: No such file/.exec(text)?.[1];
  if (dependency) return { about: 'dependency', name: dependency.trim() };
  const symbol = /undefined symbol: ([^\s,]+)/.exec(text)?.[1];
  if (symbol) return { about: 'symbol', name: symbol };
  const [, library, version] = /([^:]+): version `(.+?)' not found/.exec(text) ?? [];
  return library && version ? { about: 'version', version, library: library.trim() } : undefined;
}

function fromDyld(text: string): LoaderComplaint | undefined {
  // Such a dependency is there, and only dyld's own words tell what is wrong with it.
  if (/code signature|incompatible architecture/.test(text)) return undefined;
  const dependency = /Library not loaded: '?([^'\n]+)/.exec(text)?.[1];
  if (dependency) return { about: 'dependency', name: dependency };
  const symbol = /(?:Symbol not found: |not found in flat namespace ['(])_([^\s')]+)/.exec(
    text,
  )?.[1];
  return symbol ? { about: 'symbol', name: symbol } : undefined;
}

/** The loader catches a crash in a DLL's constructors, and reports it as an error of its own. */
const windowsErrors = {
  noModule: 126,
  noExport: 127,
  noOrdinal: 182,
  badAddress: 998,
  initFailed: 1114,
};

function fromWindows(text: string): LoaderComplaint | undefined {
  switch (Number(/\(Windows error (\d+)\)$/.exec(text)?.[1])) {
    case windowsErrors.noModule:
      return { about: 'dependency' };
    case windowsErrors.noExport:
    case windowsErrors.noOrdinal:
      return { about: 'symbol' };
    case windowsErrors.badAddress:
    case windowsErrors.initFailed:
      return { about: 'constructors', text };
    default:
      return undefined;
  }
}

const readers = { elf: fromGlibc, 'mach-o': fromDyld, pe: fromWindows };

export function loaderComplaint(evidence: LibraryEvidence): LoaderComplaint | undefined {
  const text = loaderText(evidence);
  if (text === undefined) return undefined;
  return (
    readers[evidence.machine.format](text) ?? { about: 'file', text: text.replace(/\n\s*/g, ' ') }
  );
}
