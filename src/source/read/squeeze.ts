import { countUpTo } from '../syntax/text';

export interface Squeezed {
  squeezed: string;
  /** Turns an offset in the squeezed text into one in the whole. */
  restore: (offset: number) => number;
}

/** Most of a masked text is blank, and the parser pays for each space that it skips. */
export function squeeze(text: string): Squeezed {
  const ends: number[] = [];
  const removed = [0];
  const squeezed = text.replace(/\s{8,}/g, (blank, start: number) => {
    const total = (removed.at(-1) ?? 0) + blank.length - 1;
    ends.push(start + blank.length - total);
    removed.push(total);
    return blank.includes('\n') ? '\n' : ' ';
  });
  return { squeezed, restore: (offset) => offset + (removed[countUpTo(ends, offset)] ?? 0) };
}
