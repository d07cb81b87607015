import { writeSync } from 'node:fs';
import { journalDescriptor } from '../data/probe';
import type { Failure, ProbeRecord, Step } from '../data/probe';
import { isMilestone, stepMarking } from '../data/sanitizer';

const standardError = 2;
export const hasSanitizer = stepMarking.variable in process.env;

/** Ends the job with a result that is the plugin's doing. */
export class PluginFailure extends Error {
  constructor(readonly failure: Failure) {
    super(failure.cause);
  }
}

/** Ends a check that this system has no means for. The message is the reason to skip it. */
export class CannotCheck extends Error {}

/** Synchronous, because whatever is still queued when native code crashes is lost. */
export function record(entry: ProbeRecord): void {
  // The first newline cuts off anything that the plugin wrote to this descriptor.
  const line = Buffer.from(`\n${JSON.stringify(entry)}\n`);
  for (let written = 0; written < line.length;)
    written += writeSync(journalDescriptor, line, written);
  if (hasSanitizer && isMilestone(entry)) markOutput('mark');
}

/** Says what native code is about to be asked, in words that complete "crashed while ...". */
export function step(doing: string, details: Omit<Step, 'doing'> = {}): void {
  record({ type: 'step', step: { doing, ...details } });
}

export function markOutput(kind: 'mark' | 'mute'): void {
  try {
    writeSync(standardError, stepMarking[kind]);
  } catch {
    // The plugin has closed the descriptor.
  }
}

const unsupported = new Set<string>();

/** Says, once, that the plugin called a host function which Opvet does not have. */
export function recordUnsupported(call: string): void {
  if (!unsupported.has(call)) record({ type: 'unsupported', call });
  unsupported.add(call);
}

export const hasMetUnsupported = () => unsupported.size > 0;

/** The plugin got by without them, so they excuse nothing that it does from now on. */
export function forgiveUnsupported(): void {
  if (unsupported.size > 0) record({ type: 'tolerated' });
  unsupported.clear();
}
