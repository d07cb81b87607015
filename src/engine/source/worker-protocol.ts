// The messages between threaded-linter.ts and worker.ts.
import type { FileResult } from './linter';

export type Job =
  | { kind: 'preview'; path: string; text: string }
  | { kind: 'update'; path: string; text: string | undefined }
  | { kind: 'scan' }
  /** Gives a new worker the unsaved texts that the last one had. */
  | { kind: 'restore'; texts: Map<string, string> };

export type Request = { id: number } & (Job | { kind: 'cancel' });

export type Reply = { id: number } & (
  | { kind: 'progress'; done: number; total: number }
  | { kind: 'done'; results: FileResult[] }
  | { kind: 'failed'; message: string }
);
