// Which files are source, and how their bytes become text.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Location } from '../../data/finding';

const extensions = 'c cc cpp cxx c++ cu h hh hpp hxx h++ cuh inl ipp tpp'.split(' ');

export function isSourceFile(file: string): boolean {
  return extensions.includes(path.extname(file).slice(1).toLowerCase());
}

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

/** The start of a span, to its end or to the end of its first line. */
export function locateText(file: string, text: string, offset: number, length: number): Location {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const [line, column] = [lines.length, (lines.at(-1) ?? '').length + 1];
  return { path: file, line, column, endLine: line, endColumn: column + length };
}
