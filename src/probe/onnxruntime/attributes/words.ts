// Guesses the strings that a kernel accepts, such as the names of its modes.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** A library's strings come before its debug information. */
const mostBytes = 64 * 2 ** 20;
const reach = 400;
const mostPlaces = 8;

/** Without a slash or a dot, so that none is a path that leaves the working folder. */
const word = /[A-Za-z][\w-]{0,31}/g;

/** Quoted words first, and then from the end, where a message lists the choices. */
export function wordsIn(message: string): string[] {
  const quoted = [...message.matchAll(/['"`]([\w-]{1,32})['"`]/g)].map(([, inner = '']) => inner);
  return [...new Set([...quoted, ...(message.match(word) ?? []).reverse()])];
}

function startOf(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.min(fstatSync(file).size, mostBytes));
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** Where `name` is a string, or the end of one: a linker lets strings share their ends. */
function placesOf(name: string, bytes: Buffer): number[] {
  for (const sought of [`\0${name}\0`, `${name}\0`]) {
    const places = [];
    for (let at = bytes.indexOf(sought); at >= 0; at = bytes.indexOf(sought, at + 1))
      if (places.push(at) === mostPlaces) break;
    if (places.length > 0) return places;
  }
  return [];
}

function wordsNear(name: string, bytes: Buffer): string[] {
  const found = placesOf(name, bytes).flatMap((at) => {
    const start = Math.max(0, at - reach);
    const text = bytes.toString('latin1', start, at + reach);
    return [...text.matchAll(/(?<=\0)[A-Za-z][\w-]{1,31}(?=\0)/g)].map((match) => ({
      text: match[0],
      distance: Math.abs(start + match.index - at),
    }));
  });
  const nearestFirst = found.sort((a, b) => a.distance - b.distance).map(({ text }) => text);
  return [...new Set(nearestFirst)].filter((text) => text !== name);
}

/** A compiler keeps a function's strings together, so an attribute's values lie near its name in the file. */
export function neighbourWords(library: string): (name: string) => string[] {
  const known = new Map<string, string[]>();
  let bytes: Buffer | undefined;
  return (name) => {
    const words = known.get(name) ?? wordsNear(name, (bytes ??= startOf(library)));
    known.set(name, words);
    return words;
  };
}
