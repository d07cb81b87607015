// Which rows, or columns, of a table are in sight.
import { clamp } from '../tensor-grid';

/** A browser cuts short an element that is much longer, so past this a pixel stands for more. */
const longestScroll = 4_000_000;

export function createAxis(total: number) {
  let first = 0;
  let fitting = 1;
  let range = 0;
  const lastFirst = () => Math.max(0, total - fitting);

  return {
    /** Takes the room for items and the size of one, and gives how far there is to scroll. */
    measure(room: number, size: number): number {
      fitting = Math.max(1, Math.floor(room / size));
      first = clamp(first, lastFirst());
      return (range = Math.min(longestScroll, lastFirst() * size));
    },
    page: () => fitting,
    shown: () => Array.from({ length: Math.min(fitting, total - first) }, (_, n) => first + n),
    offset: () => (first === 0 ? 0 : (first / lastFirst()) * range),
    scrollTo(offset: number): void {
      first = range === 0 ? 0 : clamp(Math.round((offset / range) * lastFirst()), lastFirst());
    },
    /** A step scrolls by one, and a jump ends in the middle. */
    reveal(item: number): void {
      if (item < first - 1 || item > first + fitting)
        first = clamp(item - Math.floor(fitting / 2), lastFirst());
      first = Math.min(item, Math.max(first, item - fitting + 1));
    },
  };
}
