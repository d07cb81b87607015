// Saved traces. A file may come from anyone, so it is checked as it is read.
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import { libraryPath } from '../../binary/library-path';
import { InputError, messageOf } from '../../data/input-error';
import { barKinds } from '../../data/trace';
import type { Trace } from '../../data/trace';
import { fileKind } from '../files/file-kind';
import { listOf, storedFinding, storedLocation } from '../files/stored-finding';

export const traceExtension = 'opvet-trace';
const largestFile = 64 * 2 ** 20;

const bar = z.object({
  id: z.number(),
  kind: z.enum(barKinds),
  label: z.string(),
  process: z.number(),
  start: z.number(),
  end: z.optional(z.number()),
  startedAt: z.optional(storedLocation),
  endedAt: z.optional(storedLocation),
  counts: z.optional(
    listOf(z.object({ time: z.number(), count: z.number(), location: z.optional(storedLocation) })),
  ),
});

const heading = z.object({ format: z.literal('opvet-trace'), version: z.int() });

const version1: z.ZodMiniType<Trace> = z.extend(heading, {
  version: z.literal(1),
  command: z.array(z.string()),
  ending: z.string(),
  notes: listOf(z.string()),
  findings: listOf(storedFinding),
  skipped: z.optional(listOf(z.object({ path: z.string(), reason: z.string() }))),
  timeline: z.object({
    duration: z.number(),
    bars: listOf(bar),
    omitted: z.record(z.enum(barKinds), z.number()),
    marks: listOf(z.object({ finding: z.int(), time: z.number(), bar: z.optional(z.number()) })),
  }),
});

/** `name` is for the message when the text is not a trace. */
export function parseTrace(text: string, name: string): Trace {
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw new InputError(`${name} is not a whole Opvet trace: it is not valid JSON.`);
  }
  const { version } = heading.safeParse(data).data ?? {};
  if (version === undefined) throw new InputError(`${name} is not an Opvet trace.`);
  if (version > 1)
    throw new InputError(
      `${name} has trace format ${version}, from a later Opvet. Update Opvet to open it.`,
    );

  const result = version1.safeParse(data);
  if (result.success) return result.data;
  throw new InputError(
    `${name} is damaged at ${result.error.issues[0]?.path.join('.') ?? 'its start'}.`,
  );
}

export async function readTrace(path: string): Promise<Trace> {
  let text;
  try {
    // Reading a pipe would wait for good.
    if (fileKind(path) === 'other') throw new Error('it is not a regular file');
    if ((await stat(path)).size > largestFile) throw new Error('it is larger than any trace');
    text = await readFile(path, 'utf8');
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
  return parseTrace(text, path);
}

/** A write that fails, as on a full disk, leaves an earlier file as it was. */
async function replaceFile(path: string, text: string): Promise<void> {
  if (fileKind(path) !== 'file') return writeFile(path, text);
  const target = await libraryPath(path);
  const draft = `${target}.${process.pid}.draft`;
  try {
    await writeFile(draft, text, { flag: 'wx', mode: (await stat(target)).mode });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

export async function writeTrace(path: string, trace: Trace): Promise<void> {
  await replaceFile(path, `${JSON.stringify(trace)}\n`).catch((error: unknown) => {
    throw new InputError(`Cannot save the trace to ${path}: ${messageOf(error)}`);
  });
}
