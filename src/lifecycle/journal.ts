// Reads what the observer wrote.
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { constants } from 'node:os';
import type { Event } from '../data/event';

const chunkBytes = 256 * 1024;
/** A journal begins with this many zeros, which observer/journal_file.c maps. */
export const headerBytes = 4096;

function parse(line: string): Event | undefined {
  // A write that a full disk cut short runs into the next line.
  const start = line.lastIndexOf('{"type":"');
  try {
    return JSON.parse(line.slice(Math.max(start, 0))) as Event;
  } catch {
    return undefined;
  }
}

/** Streams a journal of any size. `onEvent` gets undefined for a line that is not whole. */
export async function readJournal(
  path: string,
  onEvent: (event: Event | undefined) => void,
  signal?: AbortSignal,
): Promise<void> {
  let rest = '';
  for await (const chunk of createReadStream(path, {
    encoding: 'latin1',
    start: headerBytes,
    highWaterMark: chunkBytes,
    signal,
  })) {
    const lines = (rest + (chunk as string)).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) onEvent(parse(line));
  }
  if (rest) onEvent(undefined);
}

/** The ids of the processes that had an event and could not write it. */
export async function readShutOut(path: string): Promise<number[]> {
  const file = await open(path);
  const ids = new Int32Array(headerBytes / Int32Array.BYTES_PER_ELEMENT);
  await file.read(ids, 0, headerBytes, 0).finally(() => file.close());
  return [...ids].filter(Boolean);
}

/** The observer writes each byte of a path as one character. */
export function decodePath(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

export function signalName(number: number): string {
  return (
    Object.entries(constants.signals).find(([, value]) => value === number)?.[0] ??
    `signal ${number}`
  );
}
