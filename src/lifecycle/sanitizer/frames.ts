// The frames of a sanitizer's stack, in each of the forms that it prints.
import type { Frame } from '../../data/incident';

/** As much as one line says. A symbolized frame has no module, and ThreadSanitizer's has no address. */
export interface PrintedFrame {
  address?: number;
  module?: string;
  offset?: number;
}

/** Gives the frame, if the line says enough. */
export type FrameResolver = (printed: PrintedFrame) => Frame | undefined;

export const asPrinted: FrameResolver = ({ module, offset }) =>
  module !== undefined && offset !== undefined ? { module, offset } : undefined;

/** A function's name has brackets too, and a path may have them. */
function moduleIn(line: string): Omit<PrintedFrame, 'address'> {
  const end = /\+0x([\da-f]+)\)(?: \(BuildId: \w+\))?$/.exec(line);
  if (!end) return {};
  const before = line.slice(0, end.index);
  const absolute = before.lastIndexOf(' (/');
  const start = absolute >= 0 ? absolute : before.lastIndexOf(' (');
  return start < 0 ? {} : { module: before.slice(start + 2), offset: Number(`0x${end[1]}`) };
}

export function printedFrame(line: string): PrintedFrame | undefined {
  const start = /^\s*#\d+ (0x[\da-f]+)?/.exec(line);
  if (!start) return undefined;
  return { ...(start[1] && { address: Number(start[1]) }), ...moduleIn(line.trimEnd()) };
}
