// A library chooses its own names and output, and the editor reads markup in many places.
import { plainLine, plainLines } from '../report/plain';

const zeroWidthSpace = '\u200b';

/** For labels, quick picks and notifications, which act on `$(icon)` and `[link](command:…)`. */
export function inertLine(text: string): string {
  return plainLine(text).replace(/[$\]](?=\()/g, `$&${zeroWidthSpace}`);
}

/** Markdown that reads as the text itself. With all punctuation escaped, no address is a link. */
export function inertMarkdown(text: string): string {
  return plainLine(text.trim()).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** A Markdown code block whose fence the text cannot close. */
export function inertCodeBlock(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return [`${fence}text`, ...plainLines(text), fence].join('\n');
}
