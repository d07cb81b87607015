// How a source file's bytes become text.
import { readFile } from 'node:fs/promises';

/** A file's text as an editor shows it: no byte order mark, whatever the encoding. */
export async function readSourceText(file: string): Promise<string> {
  return decodeSource(await readFile(file));
}

export function decodeSource(bytes: Buffer): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  }
}

function wideEncodingOf(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // Source starts with ASCII, so without a mark UTF-16 shows as a zero in every other byte.
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf-16be';
  return undefined;
}
