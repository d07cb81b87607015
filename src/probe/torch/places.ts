// Finds the source of a registration. PyTorch knows only its block's line, as the compiler was given the path.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Location } from '../../data/finding';

const largestSource = 4 * 2 ** 20;

function isSource(file: string): boolean {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= largestSource;
  } catch {
    return false;
  }
}

export interface Places {
  of(file: string, line: number): Location;
  /** The line in a block that names an operator, or else the block's own. */
  within(block: Location, operator: string): Location;
}

/** A relative path is tried from the library's folder, those above it, and then `folders`. */
export function placesFrom(library: string, folders: string[]): Places {
  const steps = path.dirname(library).split(path.sep);
  const starts = [
    ...steps.map((_, up) => steps.slice(0, steps.length - up).join(path.sep) || path.sep),
    ...folders,
  ];
  const files = new Map<string, string>();
  const texts = new Map<string, string[]>();

  function linesOf(file: string): string[] {
    const isThere = !texts.has(file) && path.isAbsolute(file) && isSource(file);
    if (isThere) texts.set(file, readFileSync(file, 'utf8').split('\n'));
    return texts.get(file) ?? [];
  }

  return {
    of(file, line) {
      const found =
        files.get(file) ?? starts.map((start) => path.resolve(start, file)).find(isSource) ?? file;
      files.set(file, found);
      return { path: found, line };
    },
    within(block, operator) {
      const first = block.line ?? 1;
      const quoted = [operator, operator.replace(/^.*::/, '')].flatMap((name) => [
        `"${name}"`,
        `"${name}(`,
      ]);
      for (const [index, text] of linesOf(block.path)
        .slice(first - 1)
        .entries()) {
        if (index > 0 && /\bTORCH_LIBRARY|^\}/.test(text)) break;
        if (quoted.some((each) => text.includes(each))) return { ...block, line: first + index };
      }
      return block;
    },
  };
}
