// A run that ends in an error status, which may have been an exception.
import type { Frame } from '../../../data/incident';
import { RuntimeRefusal } from '../calls';
import type { Bench } from './bench';

/** Gives undefined if the runtime or the operator refuses, which `onRefusal` is told. */
export function unlessRefused<T>(
  work: () => T,
  onRefusal?: (refusal: RuntimeRefusal) => void,
): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    onRefusal?.(error);
    return undefined;
  }
}

/**
 * Where it was thrown, if the refusal was an exception that left the plugin. The runtime's own start
 * in the runtime, and a kernel only passes their status on.
 */
export function escapedThrow({ shop }: Bench, { message }: RuntimeRefusal): Frame[] | undefined {
  const frames = shop.guard?.framesOfThrow() ?? [];
  const thrower = frames.find(({ module }) => !/\/lib(stdc\+\+|c\+\+|asan)[^/]*$/.test(module));
  if (thrower && thrower.module !== shop.job.host) return frames;
  // The runtime says this of an exception that is no std::exception.
  return /unknown exception/i.test(message) ? [] : undefined;
}
