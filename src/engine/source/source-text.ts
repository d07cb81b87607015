// Which files are source, and how their bytes become text.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import type { Location } from '../../data/finding';

const extensions = `c cc cpp cxx c++ cu hip mm cppm ccm cxxm ixx
  h hh hpp hxx h++ cuh inl inc ipp tpp tcc txx`.split(/\s+/);

export const sourceGlob = `**/*.{${extensions.join()}}`;

export function isSourceFile(file: string): boolean {
  return extensions.includes(path.extname(file).slice(1).toLowerCase());
}

export async function readSourceText(file: string): Promise<string> {
  return decodeSource(await readFile(file));
}

/**
 * A file's text as an editor shows it. A byte order mark wins over `encoding`, and is left out.
 * A byte that does not fit becomes U+FFFD, and never takes an ASCII character with it.
 */
export function decodeSource(bytes: Uint8Array, encoding = 'utf-8'): string {
  return legacyHookDecode(bytes, encoding);
}

/** The start of a span, to its end or to the end of its first line. */
export function locateText(file: string, text: string, offset: number, length: number): Location {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const [line, column] = [lines.length, (lines.at(-1) ?? '').length + 1];
  return { path: file, line, column, endLine: line, endColumn: column + length };
}
