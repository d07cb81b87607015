import path from 'node:path';
import { isWithin } from '../data/paths';
import { plainLines } from './plain';

export interface TextOptions {
  /** Paths below this folder are shown relative to it. */
  folder: string;
  colour: boolean;
}

const codes = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34 };
export type Style = keyof typeof codes;

export function paint(text: string, style: Style, { colour }: TextOptions): string {
  return colour && text ? `\x1b[${codes[style]}m${text}\x1b[0m` : text;
}

/** What a plugin printed, set off from Opvet's own words. */
export function printedLines(text: string | undefined, options: TextOptions): string[] {
  return text ? plainLines(text).map((line) => paint(`│ ${line}`, 'dim', options)) : [];
}

export function shortPath(file: string, { folder }: Pick<TextOptions, 'folder'>): string {
  return isWithin(folder, file) ? path.relative(folder, file) : file;
}
