// The names of text encodings, as people and VS Code's `files.encoding` spell them.
import { normalizeEncoding } from '@exodus/bytes/encoding.js';

/** The Encoding Standard's labels for the spellings that it lacks, which are given without punctuation. */
const labels = new Map(
  Object.entries({
    utf8bom: 'utf-8',
    shiftjis: 'shift_jis',
    cp932: 'shift_jis',
    windows31j: 'shift_jis',
    cp936: 'gbk',
    cp949: 'euc-kr',
    cp950: 'big5',
    macroman: 'macintosh',
  }),
);

/** The standard's name of an encoding, or undefined for one that cannot be read. */
export function encodingNamed(written: string): string | undefined {
  const bare = written.toLowerCase().replace(/[^a-z0-9]/g, '');
  const hyphenated = bare
    .replace(/^iso(8859|2022)/, 'iso-$1-')
    .replace(/^(utf|windows|euc|koi8|big5)(?=.)/, '$1-');
  const name = normalizeEncoding(labels.get(bare) ?? hyphenated) ?? normalizeEncoding(written);
  // The standard gives this name to the encodings that it refuses to decode.
  return name === null || name === 'replacement' ? undefined : name;
}

export const unknownEncoding = (written: unknown) =>
  `${JSON.stringify(written)} is not an encoding that Opvet knows, such as utf-8, shift_jis, gbk, big5 or windows-1252`;
