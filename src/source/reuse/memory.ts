import type { SkippedLine } from '../../data/report';
import type { Digest } from '../choose/digest';
import type { TracedFact } from '../facts/distinct-facts';
import type { Founded } from './answers';
import type { Outline } from './outline';

/** What a file showed. */
export interface Analysis {
  facts: TracedFact[];
  skippedLines: SkippedLine[];
}

/**
 * Earlier work, as plain data that may be stored. None of it is used until it is confirmed, so any
 * project may be given any memory from the same build of Opvet.
 */
export interface Memory {
  /** By the fingerprint of the text. */
  digests: Map<string, Digest>;
  outlines: Map<string, Founded<Outline>>;
  analyses: Map<string, Founded<Analysis>>;
}

export function emptyMemory(): Memory {
  return { digests: new Map(), outlines: new Map(), analyses: new Map() };
}

/** The part of a memory that is about these texts and files. */
export function memoryAbout(
  { digests, outlines, analyses }: Memory,
  fingerprints: Iterable<string>,
  files: string[],
): Memory {
  return {
    digests: only(digests, fingerprints),
    outlines: only(outlines, files),
    analyses: only(analyses, files),
  };
}

function only<Value>(all: Map<string, Value>, keys: Iterable<string>): Map<string, Value> {
  const wanted = new Set(keys);
  return new Map([...all].filter(([key]) => wanted.has(key)));
}
