import { countUpTo } from '../syntax/text';

/** What is kept of every file: enough to tell, without its text, whether it can matter. */
export interface Digest {
  /** Sorted hashes of its identifiers, those in comments included. */
  words: Int32Array;
  includes: string[];
}

export function digestOf(text: string): Digest {
  const hashes = new Set<number>();
  let hash = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = text.charCodeAt(index);
    const letter = code | 0x20;
    if ((letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95) {
      hash = mix(hash, code);
    } else if (hash !== 0) {
      hashes.add(hash);
      hash = 0;
    }
  }
  const lines = text.matchAll(/#[ \t]*(?:include|import)[ \t]*["<]([^">\r\n]+)/g);
  // A slice would keep the whole text alive, so each name is copied.
  const includes = Array.from(lines, (match) => Buffer.from(match[1] ?? '').toString());
  return { words: Int32Array.from(hashes).sort(), includes };
}

export function hashOf(word: string): number {
  let hash = 0;
  for (let index = 0; index < word.length; index++) hash = mix(hash, word.charCodeAt(index));
  return hash;
}

export function holdsHash({ words }: Digest, hash: number): boolean {
  return words[countUpTo(words, hash) - 1] === hash;
}

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. */
function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193) & 0x3fffffff;
}
