// What is kept of the libraries between restarts.
import * as z from 'zod/mini';
import type { Finding } from '../../data/finding';
import { storedFindings } from '../../engine';

const outcomes = ['crashed', 'timed-out', 'cancelled'] as const;

/** A run that went wrong, and so is not repeated unasked. */
export interface HeldRun {
  path: string;
  /** Names its build and settings. */
  stamp: string;
  outcome: (typeof outcomes)[number];
  /** Names the builds of its dependencies. The first release stored neither this nor the findings. */
  inputs?: string;
  findings?: Finding[];
  /** Names the source files that the findings are in, as they were saved then. */
  sources?: string;
}

export interface Remembered {
  /** The libraries that the user loaded, spelled as they were given. */
  loaded: string[];
  held: HeldRun[];
}

/** The part of VS Code's workspace state that is needed. */
export interface Store {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

const key = 'libraries';
export const setAsideKey = 'libraries.setAside';
const version = 1;

const pathSchema = z.string().check(z.regex(/^[^\0]+$/));

export async function remember(store: Store, memory: Remembered): Promise<void> {
  await store.update(key, { version, ...memory });
}

/**
 * Gives what can be understood. State that is damaged, or was written by another version, is first
 * copied whole to `setAsideKey`, since the next write replaces it.
 */
export async function recall(store: Store): Promise<{ memory: Remembered; damaged: boolean }> {
  const heldSchema = z.object({
    path: z.string(),
    stamp: z.string(),
    outcome: z.enum(outcomes),
    inputs: z.optional(z.string()),
    sources: z.optional(z.string()),
    findings: z.optional(z.array((await storedFindings()).storedFinding)),
  });
  const storedSchema = z.object({
    version: z.literal(version),
    loaded: z.array(pathSchema),
    held: z.array(heldSchema),
  });
  const stored = store.get(key) ?? { version, loaded: [], held: [] };
  const memory = {
    loaded: validItems(stored, 'loaded', pathSchema),
    held: validItems(stored, 'held', heldSchema),
  };
  const damaged = !storedSchema.safeParse(stored).success;
  if (damaged) {
    await store.update(setAsideKey, [store.get(setAsideKey) ?? [], [stored]].flat());
    await remember(store, memory);
  }
  return { memory, damaged };
}

function validItems<T>(stored: unknown, field: string, schema: z.ZodMiniType<T>): T[] {
  const items = z.object({ [field]: z.array(z.unknown()) }).safeParse(stored).data?.[field] ?? [];
  return items.flatMap((item) => schema.safeParse(item).data ?? []);
}
