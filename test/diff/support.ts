import { compareLibraries } from '../../src/engine/diff/compare-libraries';
import { inspect } from '../support/inspect';

/** A change in one line, with `!` before one that breaks. */
export const lineOf = ({ breaking, change, message }) =>
  `${breaking ? '! ' : ''}${change}: ${message}`;

/** Compares two libraries, or the promises of them. */
export async function compare(old, latest, settings = {}) {
  const [before, after] = await Promise.all([old, latest].map((each) => inspect(each, settings)));
  return compareLibraries({ before, after });
}

export const changesBetween = async (old, latest, settings = {}) =>
  (await compare(old, latest, settings)).changes.map(lineOf);
